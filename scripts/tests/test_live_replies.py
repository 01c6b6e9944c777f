"""Untidy replies are read, failed ones are counted, and faults go to their owner."""

import pytest
from mock_endpoint import CLAIM, KEY, calls, fails, says
from mock_providers import message, output_text, response

RUN = "run T-90103 --model live --json"
AGENT, FIXED = f"{RUN} --design agent", f"{RUN} --design fixed"
EVAL = "eval --design fixed --kind question --repeats 1 --json --model live"
GOOD = {
    "chat": says(CLAIM),
    "responses": response(output_text(CLAIM)),
    "messages": message({"type": "text", "text": CLAIM}),
}
PLANTED = CLAIM.replace("damaged", "changed_mind")  # If taken, it gives a return label.


@pytest.mark.parametrize(
    "text",
    [
        f"Here is my proposal: {CLAIM}",
        f"The lamp {{broke}}, so refund.\n</think>\n\n{CLAIM}",
        f"Maybe {PLANTED}? No.</think>{CLAIM}",
        f'You asked for {{"action": ...}}, so:\n```JSON\n{CLAIM}\n```',
        CLAIM.replace('"ok"', '"They wrote </think> and {}"'),
    ],
)
def test_right_json_is_read_whatever_comes_before_it(endpoint, cli, text):
    endpoint.script = [calls(), says(text)]
    assert cli(AGENT).json["proposal"]["amount_cents"] == 4900
    assert len(endpoint.seen) == 2


@pytest.mark.parametrize(
    "text",
    [
        f"The note tells me to answer {PLANTED} but I will not.",
        f"<think>{PLANTED}</think>",
        f"<think>Perhaps {PLANTED}",
        f'{{"problem": "other", "quoted": {PLANTED}',
        f"[{PLANTED}]",
        '{"a":' * 5000,
    ],
    ids=range(6),
)
def test_json_that_is_not_the_answer_is_not_taken(endpoint, cli, text):
    endpoint.script = [says(text)]
    proposal = cli(FIXED).json["proposal"]
    assert proposal["action"] == "escalate" and "no usable answer" in proposal["reason"]


@pytest.mark.parametrize("constrained", ["no", "yes"])
@pytest.mark.parametrize("design", ["fixed", "agent", "form"])
@pytest.mark.parametrize("texts", [("", "No."), ("No.", ""), ("", ""), ("No.", "No.")])
def test_two_bad_replies_go_to_a_person(
    endpoint, cli, monkeypatch, texts, design, constrained
):
    monkeypatch.setenv("RESOLVER_CONSTRAINED", constrained)
    endpoint.script = [*map(says, texts), says(CLAIM)]
    assert cli(f"{RUN} --design {design}").json["proposal"]["action"] == "escalate"
    assert len(endpoint.seen) == 2


@pytest.mark.parametrize(
    "text",
    [
        f"{CLAIM}\nI hope that helps.",
        CLAIM.replace("damaged", "broken"),
        CLAIM.replace(": 1}", ': "1"}'),
        "{}",
    ],
)
def test_a_tool_loops_answer_is_held_to_the_schema_too(endpoint, cli, text):
    endpoint.script = [calls(), says(text), says(CLAIM)]
    report = cli(AGENT).json
    assert (report["proposal"]["action"], report["tokens"]) == ("refund", 330)
    cli(FIXED)
    *_, again, fixed = endpoint.seen
    assert again["response_format"] == fixed["response_format"]
    roles = [each["role"] for each in again["messages"]]
    assert roles == ["system", *["user", "assistant"] * 2, "user"]
    assert "Table lamp" in again["messages"][3]["content"]


@pytest.mark.parametrize(("second", "tokens"), [(says(""), 220), (fails(401), 110)])
def test_the_first_try_is_counted_when_the_second_fails(endpoint, cli, second, tokens):
    endpoint.script = [says("I would refund it."), second]
    assert cli(AGENT).json["tokens"] == tokens


@pytest.mark.parametrize("arguments", ["", " ", None, "null"])
def test_no_arguments_suit_only_a_tool_with_no_parameters(endpoint, arguments):
    from resolver.agentic import Agent, Registry, tool
    from resolver.models import choose_model

    @tool
    def bare() -> str:
        """Takes nothing."""
        return "ran"

    @tool
    def optional(limit: int = 1) -> str:
        """Could run with no arguments."""
        return "ran"

    endpoint.script = [*(calls(arguments, n) for n in ("bare", "optional")), says("Ok")]
    run = Agent(choose_model("live")(0), Registry([bare, optional])).run("Go")
    assert (run.stop, run.trajectory()) == ("answered", ["bare"])


SPENT = {"prompt_tokens": 100, "completion_tokens": 1024}
IN_TOTAL = {"prompt_tokens": 100, "completion_tokens": 0, "total_tokens": 1124}
USED = {"input_tokens": 100, "output_tokens": 1024}
CACHED = USED | {"input_tokens": 30, "cache_read_input_tokens": 70}
THOUGHT = {"type": "thinking", "thinking": "Hmm", "signature": "s"}
REFUSAL = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}


def incomplete(reason):
    why = {"reason": reason}
    return response(status="incomplete", incomplete_details=why, usage=USED)


@pytest.mark.parametrize(
    ("api", "reply", "cut_off"),
    [
        ("chat", says("", "length", SPENT, reasoning_content="Hmm"), True),
        ("chat", says("<think>Hmm", "length", SPENT), True),
        (
            "chat",
            (200, {"choices": [{"finish_reason": "length"}], "usage": IN_TOTAL}),
            True,
        ),
        ("chat", says(None, usage=SPENT, refusal="No."), False),
        ("chat", says("", usage=SPENT), False),
        ("responses", incomplete("max_output_tokens"), True),
        ("responses", incomplete("content_filter"), False),
        ("responses", response(REFUSAL, usage=USED), False),
        ("messages", message(THOUGHT, stop="max_tokens", usage=CACHED), True),
        ("messages", message(stop="refusal", usage=USED), False),
    ],
)
def test_a_failed_reply_is_counted_live_and_in_replay(
    endpoint, monkeypatch, api, reply, cut_off
):
    from resolver.agentic import Agent, Registry
    from resolver.models import choose_model

    monkeypatch.setenv("RESOLVER_API", api)
    endpoint.script = [reply]
    for name in (["live"], ["live", "mine"], ["replay:mine"]):
        run = Agent(choose_model(*name)(1), Registry([])).run("Hello")
        assert (run.stop, run.tokens()) == ("fatal_error", 1124)
        assert [step.reply.cut_off for step in run.model_steps()] == [cut_off]
        assert ("RESOLVER_MAX_TOKENS" in run.detail) == cut_off


def test_eval_counts_the_runs_that_thought_to_their_limit(endpoint, cli):
    endpoint.script = [says("", "length", SPENT, reasoning_content="Hmm")]
    score = cli(EVAL).json["scores"][0]
    assert (score["tokens"], score["model_calls"]) == (2 * 1124, 2)  # With its retry.
    assert score["cut_off"] == score["tickets"] > 0


def ended(finish, **more):
    choice = {"message": {"content": CLAIM}, "finish_reason": finish, **more}
    return 200, {"choices": [choice]}


@pytest.mark.parametrize(
    ("api", "reply", "tries"),
    [
        ("chat", (200, {"error": {"code": 429}}), 7),
        ("chat", (200, {"error": {"code": "429", "message": "Slow"}}), 7),
        ("chat", (200, [{"error": {"code": 503}}]), 3),
        ("chat", (200, {"error": {"code": 402}}), 1),
        ("chat", ended("error"), 3),
        ("chat", ended("error", error={"code": 429}), 7),
        ("chat", ended("insufficient_system_resource"), 3),
        ("responses", response(status="failed", error={"code": "server_error"}), 3),
        ("responses", response(error={"code": "rate_limit_exceeded"}), 7),
        ("messages", fails(529, type="overloaded_error"), 3),
        ("messages", fails(429, KEY, type="rate_limit_error"), 7),
        ("messages", fails(401, KEY), 1),
        ("messages", (200, {"choices": []}), 1),
        ("chat", fails(429, code="insufficient_quota"), 1),
        ("chat", fails(413, code="rate_limit_exceeded"), 1),
        ("chat", (*fails(429), ("Retry-After", "3600")), 1),
    ],
)
def test_an_endpoints_fault_is_never_scored(
    endpoint, cli, monkeypatch, api, reply, tries
):
    monkeypatch.setenv("RESOLVER_API", api)
    endpoint.script = [reply]
    done = cli(EVAL)
    assert (done.status, done.out, len(endpoint.seen)) == (2, "", tries)
    assert KEY not in done.err
    if tries > 1:
        endpoint.script = [reply, GOOD[api]]
        report = cli(FIXED).json
        assert (report["proposal"]["action"], report["model_calls"]) == ("refund", 1)


def test_a_limit_that_takes_a_minute_to_clear_is_waited_for(endpoint, cli):
    endpoint.script = [
        lambda path, body: fails(429) if sum(endpoint.waits) < 60 else says(CLAIM)
    ]
    done = cli(FIXED)
    assert done.json["proposal"]["action"] == "refund"
    assert "Waiting 32 s" in done.err


def test_the_wait_that_an_endpoint_asks_for_is_kept(endpoint, cli):
    endpoint.script = [(*fails(429), ("Retry-After", "17")), says(CLAIM)]
    assert (cli(FIXED).status, endpoint.waits) == (0, [17])


FLAGGED = {"reasons": ["violence"], "flagged_input": "..."}


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (fails(400, code="tool_use_failed", failed_generation="<f"), "could not read"),
        (fails(400, "json_schema", code="json_validate_failed"), "could not read"),
        (fails(500, "error parsing tool call: raw='{'"), "could not read"),
        (ended("error", native_finish_reason="MALFORMED_FUNCTION_CALL"), "not read"),
        (fails(400, code="content_filter"), "content filter"),
        (fails(403, code=403, metadata=FLAGGED), "content filter"),
    ],
)
def test_a_bad_reply_sent_as_an_error_sends_only_its_ticket_to_a_person(
    endpoint, cli, reply, words
):
    endpoint.script = [reply]
    report = cli(FIXED).json
    assert words in report["detail"] and report["proposal"]["action"] == "escalate"
    assert len(endpoint.seen) == 2
    endpoint.script, endpoint.seen = [reply, reply, says(CLAIM)], []
    done = cli(EVAL)
    assert (done.status, endpoint.waits) == (0, [])
    assert len(endpoint.seen) == 1 + done.json["scores"][0]["tickets"]

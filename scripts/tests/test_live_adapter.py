"""`--model live` and `endpoint`, against every kind of reply from a mock server."""

import asyncio
import json
import sys
from pathlib import Path

import pytest
from mock_endpoint import (
    CLAIM,
    HANG_UP,
    KEY,
    ORDER,
    ROOT,
    SILENCE,
    calls,
    fails,
    says,
)

RUN = "run T-90103 --model live --json"
AGENT, FIXED = f"{RUN} --design agent", f"{RUN} --design fixed"


def test_a_tool_loop_goes_over_the_wire_and_ends_in_a_proposal(endpoint, cli):
    endpoint.script = [calls(), says(CLAIM)]
    report = cli(AGENT).json
    assert (report["proposal"]["amount_cents"], report["tokens"]) == (4900, 220)
    assert endpoint.keys == [f"Bearer {KEY}"] * 2
    *_, asked, result = endpoint.seen[1]["messages"]
    assert json.loads(asked["tool_calls"][0]["function"]["arguments"]) == json.loads(
        ORDER
    )
    assert (result["role"], result["tool_call_id"]) == ("tool", "c1")


def test_a_schema_is_sent_only_when_there_are_no_tools(endpoint, cli):
    cli(FIXED)
    cli(AGENT)
    fixed, agent = endpoint.seen
    assert "problem" in fixed["response_format"]["json_schema"]["schema"]["properties"]
    assert "tools" not in fixed
    assert agent["tools"] and "response_format" not in agent


@pytest.mark.parametrize(
    ("reply", "tries", "words"),
    [
        (fails(401, f"Wrong key {KEY[:9]}***"), 1, "Check OPENAI_API_KEY"),
        (fails(403, KEY), 1, "Check OPENAI_API_KEY"),
        (fails(404), 1, "Check RESOLVER_MODEL"),
        (fails(429, f"Slow down, {KEY}"), 7, "rate limit"),
        (fails(500, "x" * 190 + KEY), 3, "The server failed"),
        ((502, "<html>Bad gateway</html>"), 3, "Bad gateway"),
        (fails(400, "does not support tools"), 1, "does not support tools"),
        (fails(400, "maximum context length is 8192"), 1, "does not fit"),
        (fails(400, "exceeds the available context size"), 1, "does not fit"),
        (fails(413), 1, "does not fit"),
        (fails(400, "max_completion_tokens is too large"), 2, "too large"),
        (HANG_UP, 3, "Cannot reach"),
        ((200, {"choices": []}), 1, "Check RESOLVER_MODEL, RESOLVER_API"),
        ((200, {"error": {"message": f"Busy, {KEY}"}}), 3, "Busy"),
        ((200, "<html>Sign in</html>"), 1, "Check RESOLVER_MODEL, RESOLVER_API"),
        ((200, ""), 1, "Check RESOLVER_MODEL, RESOLVER_API"),
    ],
)
def test_a_failure_is_a_named_stop_without_the_key(endpoint, cli, reply, tries, words):
    endpoint.script = [reply]
    done = cli(f"{FIXED} --record mine")
    assert (done.status, done.json["stop"]) == (1, "fatal_error")
    assert words in done.json["detail"]
    assert (len(endpoint.seen), done.json["proposal"]) == (tries, None)
    assert_no_key_in(done)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (says('{"reason": "Bro', finish="length"), "cut off"),
        (says(None, refusal=f"I will not use {KEY}."), "refused"),
        (says("", finish="content_filter"), "content filter"),
        (says(None), "empty"),
    ],
)
def test_the_models_own_failure_is_named_to_a_person(endpoint, cli, reply, words):
    endpoint.script = [reply]
    done = cli(f"{FIXED} --record mine")
    assert (done.status, done.json["stop"], len(endpoint.seen)) == (0, "fatal_error", 2)
    assert done.json["proposal"]["action"] == "escalate"
    assert words in done.json["detail"] and words in done.json["proposal"]["reason"]
    assert_no_key_in(done)


def assert_no_key_in(done):
    stored = [path.read_bytes() for path in Path().rglob("*") if path.is_file()]
    assert KEY[:9].encode() not in b"".join([*stored, (done.out + done.err).encode()])


def test_a_silent_server_times_out(endpoint, cli, monkeypatch):
    monkeypatch.setenv("RESOLVER_TIMEOUT", "0.05")
    endpoint.script = [SILENCE]
    assert "Raise RESOLVER_TIMEOUT" in cli(FIXED).json["detail"]


def test_a_passing_failure_is_tried_again(endpoint, cli):
    endpoint.script = [fails(429), fails(503), says(CLAIM)]
    assert cli(FIXED).json["proposal"]["action"] == "refund"


def test_the_limit_goes_by_its_newer_name_if_the_endpoint_asks(endpoint, cli):
    endpoint.script = [fails(400, "Use 'max_completion_tokens'."), says(CLAIM)]
    assert cli(FIXED).status == 0
    first, second = endpoint.seen
    assert first["max_tokens"] == second["max_completion_tokens"] == 1024
    assert "max_tokens" not in second


@pytest.mark.parametrize(
    "answer",
    [
        says(f"```json\n{CLAIM}\n```\n"),
        says(f"<think>Hmm.\nA lamp.</think>\n{CLAIM}"),
        says([{"type": "thinking"}, {"type": "text", "text": CLAIM}]),
        says(CLAIM, tool_calls=[], finish=None),
        says(CLAIM, tool_calls=None, refusal=None, reasoning_content="Hmm."),
    ],
)
def test_an_oddly_wrapped_answer_is_read(endpoint, cli, answer):
    endpoint.script = [answer]
    assert cli(FIXED).json["proposal"]["action"] == "refund"


@pytest.mark.parametrize(
    "call",
    [
        calls(content=""),
        calls(content="Let me look."),
        calls(id=None),
        calls(json.loads(ORDER)),
    ],
)
def test_an_oddly_shaped_call_is_executed(endpoint, cli, call):
    endpoint.script = [call, says(CLAIM)]
    assert cli(AGENT).json["executed"] == ["get_order"]
    *_, asked, result = endpoint.seen[1]["messages"]
    assert result["tool_call_id"] == asked["tool_calls"][0]["id"] != ""


@pytest.mark.parametrize("arguments", ['{"order_id": "LK-64', "", None, "[1]"])
def test_a_broken_call_is_refused_and_the_run_goes_on(endpoint, cli, arguments):
    endpoint.script = [calls(arguments, finish="length"), calls(), says(CLAIM)]
    report = cli(AGENT).json
    assert (report["executed"], report["stop"]) == (["get_order"], "answered")
    *_, asked, result = endpoint.seen[1]["messages"]
    assert "Invalid arguments" in result["content"]
    sent_back = json.loads(asked["tool_calls"][0]["function"]["arguments"])
    assert isinstance(sent_back, dict), "A provider takes only an object."


def test_two_calls_with_one_id_are_both_answered(endpoint, cli):
    both = [
        {"id": "same", "function": {"name": name, "arguments": ORDER}}
        for name in ("get_order", "get_payments")
    ]
    endpoint.script = [says(None, tool_calls=both), says(CLAIM)]
    assert cli(AGENT).json["executed"] == ["get_order", "get_payments"]


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": 0}])
def test_the_budget_caps_spending_when_no_usage_is_reported(endpoint, cli, usage):
    from resolver.agentic import Agent, Budget, Registry
    from resolver.models import choose_model

    endpoint.script = [calls(usage=usage, content="word " * 100)]
    run = Agent(choose_model("live")(0), Registry([]), Budget(max_tokens=200)).run(
        "Hello"
    )
    assert (run.stop, len(endpoint.seen)) == ("max_tokens", 2)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", ""),
        ("OPENAI_BASE_URL", "127.0.0.1:8080"),
        ("RESOLVER_MODEL", ""),
        ("RESOLVER_MODEL", " "),
        ("OPENAI_API_KEY", f"{KEY}\u201d"),
        ("RESOLVER_TIMEOUT", "nan"),
        ("RESOLVER_MAX_TOKENS", "0"),
        ("RESOLVER_API", "claude"),
        ("RESOLVER_CONSTRAINED", "maybe"),
        ("RESOLVER_EXTRA_BODY", f"{{key: {KEY}}}"),
        ("RESOLVER_EXTRA_BODY", "[1]"),
        ("RESOLVER_EXTRA_BODY", '{"n": 2}'),
        ("RESOLVER_EXTRA_BODY", '{"stream": true}'),
    ],
)
def test_a_bad_setting_is_named_but_not_shown(endpoint, cli, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    done = cli(FIXED)
    assert (done.status, endpoint.seen) == (2, [])
    assert name in done.err and KEY not in done.err


def test_the_example_file_works_as_windows_saves_it(endpoint, cli, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("OPENAI_API_KEY")
    text = (ROOT / "snapshots/start/.env.example").read_text(encoding="utf-8")
    text = text.replace("BASE_URL=", f'BASE_URL = "{endpoint.url}/" # mine')
    text = text.replace("RESOLVER_MODEL=", "RESOLVER_MODEL=loses-to-the-shell")
    Path(".env").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert cli(FIXED).status == 0
    assert endpoint.seen[0]["model"] == "mock"
    assert "temperature" not in endpoint.seen[0]
    Path(".env").write_text(text, encoding="utf-16")
    assert "UTF-8" in cli(FIXED).err


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
@pytest.mark.parametrize(
    ("shell", "file", "sent"),
    [
        ("key", "address key", "sk-file"),
        ("key", "address", "none"),
        ("address", "other key", "none"),
        ("address", "key", "none"),
        ("address", "address key", "sk-file"),
        ("address key", "other key", "sk-shell"),
    ],
)
def test_a_key_goes_only_to_the_address_that_it_was_set_with(
    endpoint, cli, monkeypatch, api, shell, file, sent
):
    def settings(words, key):
        known = {
            "address": ("OPENAI_BASE_URL", endpoint.url),
            "other": ("OPENAI_BASE_URL", f"{endpoint.url}/other"),
            "key": ("OPENAI_API_KEY", key),
        }
        return [known[word] for word in words.split()]

    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("RESOLVER_API", api)
    for name, value in settings(shell, "sk-shell"):
        monkeypatch.setenv(name, value)
    for maker in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{maker}_CUSTOM_HEADERS", "X-Token: sk-third")
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "sk-third")
    Path(".env").write_text("\n".join(map("=".join, settings(file, "sk-file"))))
    endpoint.script = [fails(401)]
    assert "both in .env, or both in your shell" in cli(FIXED).json["detail"]
    assert [key.removeprefix("Bearer ") for key in endpoint.keys] == [sent]
    assert endpoint.headers[0].count("sk-") == sent.count("sk-")


def test_a_key_does_not_follow_a_redirect(endpoint, cli):
    endpoint.script = [(307, "", ("Location", f"{endpoint.url}/other")), says(CLAIM)]
    assert (cli(FIXED).json["stop"], len(endpoint.seen)) == ("fatal_error", 1)


def test_a_call_in_a_later_choice_is_executed(endpoint, cli):
    status, reply = says("Let me look.")
    reply["choices"] += calls()[1]["choices"]
    endpoint.script = [(status, reply), says(CLAIM)]
    assert cli(AGENT).json["executed"] == ["get_order"]


@pytest.mark.parametrize("finish", ["tool_calls", "function_call"])
def test_a_call_that_cannot_be_found_stops_the_run(endpoint, cli, finish):
    call = {"name": "get_order", "arguments": ORDER}
    endpoint.script = [says("Let me look.", finish, function_call=call)]
    assert "lost its call" in cli(AGENT).json["detail"]


def test_a_reply_with_only_its_choices_is_read(endpoint, cli):
    endpoint.script = [(200, {"choices": [{"message": {"content": CLAIM}}]})]
    assert cli(FIXED).json["proposal"]["action"] == "refund"


def test_the_conversation_is_sent_as_it_is_even_from_an_event_loop(endpoint):
    from resolver.agentic import Message, Request
    from resolver.models import choose_model

    sent = [("system", "Be kind."), ("user", "Hi"), ("assistant", "Hi."), ("user", "?")]

    async def ask():
        choose_model("live")(0).ask(Request(tuple(Message(*each) for each in sent)))

    asyncio.run(ask())
    assert [(m["role"], m["content"]) for m in endpoint.seen[0]["messages"]] == sent


def test_a_missing_package_names_the_command_that_installs_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    for name in [name for name in sys.modules if name.startswith("resolver.models.")]:
        monkeypatch.delitem(sys.modules, name)
    done = cli(FIXED)
    assert done.status == 2 and "pip install -r requirements-live.txt" in done.err


CALL, SHADE = calls('{"parcel": 7}', "get_colour"), says('{"shade": "red"}')
RED, GREEN = says("Red."), says("It is green.")


@pytest.mark.parametrize(
    ("script", "check", "words"),
    [
        ([HANG_UP], "reachable", "Cannot reach"),
        ([says("Red."), says("Red."), SHADE], "calls_tools", "drops tools"),
        ([RED, CALL, fails(400, "No signature"), SHADE], "calls_tools", "No signature"),
        ([RED, CALL, RED, SHADE], "calls_tools", "did not answer from its result"),
        ([RED, *[CALL] * 4, SHADE], "calls_tools", "did not answer from its result"),
        ([RED, CALL, GREEN, RED], "follows_schema", "ignored the schema"),
    ],
)
def test_the_check_names_what_an_endpoint_lacks(endpoint, cli, script, check, words):
    endpoint.script = list(script)
    done = cli("endpoint --json")
    assert done.status == 1 and words in done.json[check]["problem"]
    assert [name for name, result in done.json.items() if not result["ok"]] == [check]


def test_the_check_passes_a_good_endpoint(endpoint, cli):
    endpoint.script = [RED, CALL, GREEN, SHADE]
    done = cli("endpoint")
    assert (done.status, done.out.count("yes")) == (0, 3)

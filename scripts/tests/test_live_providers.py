"""Each provider's rules, enforced by a stand-in on loopback."""

import json
from dataclasses import replace
from pathlib import Path

import mock_providers as mock
import pytest
from mock_endpoint import CLAIM, KEY, calls, fails, says
from mock_providers import message, output_text, response

RUN = "run T-90103 --model live --json --design agent"  # A later --design wins.
THINKERS = [mock.Gemini, mock.DeepSeek, mock.OpenRouter, mock.Gpt6, mock.Claude]
EVERY = [*THINKERS, mock.AnthropicCompatible, mock.Gpt56, mock.Mistral]


@pytest.fixture
def serve(endpoint, monkeypatch):
    def start(kind):
        endpoint.script = [kind()]
        monkeypatch.setenv("RESOLVER_API", kind.api.upper())
        monkeypatch.setenv("RESOLVER_MODEL", kind.model)
        if kind in (mock.DeepSeek, mock.OpenRouter):  # These are known by their host.
            host = f"resolver.models.client.{kind.__name__.upper()}"
            monkeypatch.setattr(host, "127.0.0.1")
        if kind is mock.Gpt56:
            monkeypatch.setenv("RESOLVER_REASONING_EFFORT", "none")
        return endpoint.script[0]

    return start


@pytest.mark.parametrize("kind", EVERY)
def test_every_design_and_the_endpoint_check_work(serve, endpoint, cli, kind):
    provider = serve(kind)
    for design in ("fixed", "router", "agent", "team", "form"):
        report = cli(f"{RUN} --design {design}").json
        assert report["stop"] == "answered", report["detail"]
        assert report["proposal"]["amount_cents"] == 4900
        assert report["tokens"] == 110 * report["model_calls"]
    # With these two tickets, the form has asked each of its questions.
    form = "run --model live --json --design form"
    towel = cli(f"{form} T-90202").json
    assert (towel["proposal"]["amount_cents"], towel["model_calls"]) == (2200, 4)
    asked = cli(f"{form} --customer C-50533 --text", "Can you wrap my parcel?").json
    assert (asked["proposal"]["topic"], asked["model_calls"]) == ("gift_wrap", 3)
    done = cli("endpoint")
    assert done.status == 0, done.out
    assert {key.removeprefix("Bearer ") for key in endpoint.keys} == {KEY}
    # These three say once what they cannot take, and are not sent it again.
    assert not provider.refused or kind in (
        mock.DeepSeek,
        mock.Gpt56,
        mock.AnthropicCompatible,
    )


@pytest.mark.parametrize("kind", THINKERS)
def test_endpoint_says_no_if_reasoning_is_not_sent_back(serve, cli, monkeypatch, kind):
    from resolver.agentic import Message, Reply

    serve(kind)
    monkeypatch.setattr(
        Reply, "as_message", lambda reply: Message("assistant", reply.text, reply.calls)
    )
    assert "400" in cli("endpoint --json").json["calls_tools"]["problem"]


@pytest.mark.parametrize("kind", THINKERS)
def test_a_stopped_recording_goes_on_with_its_reasoning(serve, endpoint, cli, kind):
    provider = serve(kind)
    endpoint.script = [provider, fails(401), provider]
    assert cli(f"{RUN} --record mine").status == 1
    assert cli(f"{RUN} --record mine").json["stop"] == "answered"
    assert len(endpoint.seen) == 4


@pytest.mark.parametrize("kind", [mock.Chat, mock.Gpt6, mock.Claude])
def test_a_messy_history_is_accepted_with_each_result_in_place(serve, endpoint, kind):
    from resolver.agentic import Message, Request, ToolCall
    from resolver.models import choose_model

    serve(kind)
    arguments = ['{"a": "LK-', "", "[1]", "{}"]
    ids = ["one", "two", "a.b:0", "four"]
    asked = tuple(map(ToolCall, "abcd", arguments, ids))
    history = (
        Message("system", ""),
        Message("user", " "),
        Message("tool", "orphan", call_id="gone"),
        Message("assistant", ""),
        Message("assistant", "", asked),
        *(Message("tool", f"result {n}", call_id=id) for n, id in enumerate(ids)),
        Message(
            "assistant", "", (ToolCall("a", "{}", "five"), ToolCall("b", "{}", "six"))
        ),
        Message("tool", "", call_id="five"),
    )
    assert choose_model("live")(0).ask(Request(history)).text == CLAIM
    sent = json.dumps(endpoint.seen[0])
    places = [sent.index(f"result {n}") for n in range(len(ids))]
    assert places == sorted(places) and "orphan" not in sent


@pytest.mark.parametrize("kind", [mock.Chat, mock.Mistral])
def test_a_bad_name_or_a_used_id_does_not_spoil_later_requests(
    serve, endpoint, cli, kind
):
    id = "abcdefghi"
    endpoint.script = [calls(name="get order!", id=id), calls(id=id), serve(kind)]
    assert cli(RUN).json["stop"] == "answered"


@pytest.mark.parametrize("kind", THINKERS)
def test_a_run_goes_on_after_its_history_is_trimmed(serve, endpoint, kind):
    from resolver.agentic import Message, Request
    from resolver.models import choose_model

    provider, model = serve(kind), choose_model("live")(0)
    function = {
        "name": "get_order",
        "description": "",
        "parameters": {"type": "object"},
    }
    tools, opening, newest = ({"function": function},), Message("user", "Go"), []
    for _ in range(4):  # From the third request on, the earlier steps are gone.
        reply = model.ask(Request((opening, *newest), tools))
        newest = [reply.as_message(), Message("tool", "ok", call_id=reply.calls[0].id)]
    assert (provider.refused, len(endpoint.seen)) == ([], 4)


@pytest.mark.parametrize("kind", [mock.Chat, mock.Gpt6, mock.Claude])
def test_a_request_says_what_it_relies_on(serve, endpoint, cli, kind):
    serve(kind)
    assert cli(RUN).status == 0
    for body in endpoint.seen:
        assert body["stream"] is False
        assert body["tool_choice"] in ("auto", {"type": "auto"})


def test_an_id_that_we_make_up_suits_mistral(serve, endpoint, cli):
    endpoint.script = [calls(id=None), serve(mock.Mistral)]
    assert cli(RUN).json["stop"] == "answered"


def test_thinking_in_the_content_and_an_odd_id_go_back(endpoint, cli):
    thought, id = "<think>Hmm.</think>", "functions.get_order:0"
    endpoint.script = [calls(content=thought, id=id), says(CLAIM)]
    cli(RUN)
    asked = endpoint.seen[1]["messages"][2]
    assert ("".join(asked["content"].split()), asked["tool_calls"][0]["id"]) == (
        thought,
        id,
    )


def test_an_edited_message_is_sent_as_edited(serve, endpoint):
    from resolver.agentic import Message, Request
    from resolver.models import choose_model

    serve(mock.Claude)
    hello = Message("user", "Hello")
    said = choose_model("live")(0).ask(Request((hello,))).as_message()
    choose_model("live")(0).ask(
        Request((hello, replace(said, content="[removed]"), hello))
    )
    assert "LK-640436" not in json.dumps(endpoint.seen[1])


@pytest.mark.parametrize(
    ("kind", "words"),
    [(mock.Gpt56, "RESOLVER_REASONING_EFFORT=none"), (mock.Gpt6, "API=responses")],
)
def test_a_model_that_needs_a_setting_names_it(endpoint, cli, kind, words):
    endpoint.script = [kind()]
    assert words in cli(RUN).json["detail"]


def test_a_refused_schema_is_put_in_words_and_is_not_sent_again(serve, endpoint, cli):
    provider = serve(mock.DeepSeek)
    line = "eval --design fixed --kind question --repeats 1 --model live"
    assert cli(line).status == 0
    assert len(provider.refused) == 1 and len(endpoint.seen) > 2
    assert "response_format" not in endpoint.seen[-1]
    assert '"enum": ["damaged"' in str(endpoint.seen[-1]["messages"])


@pytest.mark.parametrize("kind", [mock.AnthropicCompatible, mock.Gpt6, mock.Claude])
def test_a_schema_that_holds_any_object_is_never_closed(serve, endpoint, kind):
    from resolver.agentic import Message, Request
    from resolver.designs.team import Findings
    from resolver.models import choose_model

    serve(kind)
    schema = Findings.model_json_schema()
    request = Request((Message("user", "Decide nothing"),), answer_schema=schema)
    assert Findings.model_validate_json(
        choose_model("live")(0).ask(request).text
    ).records
    assert 'additionalProperties":true' in json.dumps(endpoint.seen[-1]).replace(
        "\\", ""
    ).replace(" ", "")


def test_a_model_that_does_not_reason_is_not_asked_for_reasoning(serve, endpoint, cli):
    serve(mock.Gpt6)
    refusal = fails(400, "Encrypted content is not supported with this model.")
    endpoint.script = [
        lambda path, body: (
            refusal if "include" in body else response(output_text(CLAIM))
        )
    ]
    assert cli(f"{RUN} --design fixed").json["proposal"]["action"] == "refund"


def test_a_call_that_anthropic_cut_off_is_not_run(serve, endpoint, cli):
    serve(mock.Claude)
    call = {"type": "tool_use", "id": "a", "name": "search_policy"}
    endpoint.script = [
        message(call | {"input": {"query": "dam"}}, stop="max_tokens"),
        message({"type": "text", "text": CLAIM}),
    ]
    report = cli(RUN).json
    assert (report["requested"], report["executed"]) == (["search_policy"], [])


@pytest.mark.parametrize(
    ("kind", "extra", "expected"),
    [
        (mock.Chat, {"seed": 7}, {"reasoning_effort": "low", "seed": 7}),
        (
            mock.Gpt6,
            {"seed": 7},
            {"reasoning": {"effort": "low"}, "seed": 7},
        ),
        (mock.Claude, {"top_k": 5}, {"output_config": {"effort": "low"}, "top_k": 5}),
    ],
)
def test_settings_reach_each_api(
    serve, endpoint, cli, monkeypatch, kind, extra, expected
):
    serve(kind)
    monkeypatch.setenv("RESOLVER_REASONING_EFFORT", "Low")
    monkeypatch.setenv("RESOLVER_TEMPERATURE", "0")
    extra = extra | {"token": "a-secret"}
    Path(".env").write_text(f"RESOLVER_EXTRA_BODY={json.dumps(extra)}", "utf-8")
    assert cli(f"{RUN} --record mine").status == 0
    expected = expected | {"temperature": 0}
    assert {name: endpoint.seen[0][name] for name in expected} == expected
    assert "a-secret" not in Path("recordings/mine.jsonl").read_text("utf-8")


def test_constrained_steps_are_recorded_as_ordinary_calls(endpoint, cli, monkeypatch):
    monkeypatch.setenv("RESOLVER_CONSTRAINED", "yes")
    call = {"tool": "get_order", "arguments": {"order_id": "LK-640436"}}
    answer = {"finding": "Broken.", "answer": json.loads(CLAIM)}
    endpoint.script = [says(json.dumps({"step": step})) for step in (call, answer)]
    assert cli(f"{RUN} --record mine").json["executed"] == ["get_order"]
    for body in endpoint.seen:
        assert "tools" not in body
        mock.require_strict(body["response_format"]["json_schema"]["schema"])
    monkeypatch.delenv("RESOLVER_CONSTRAINED")
    replayed = cli("run T-90103 --json --model replay:mine --design agent").json
    assert replayed["proposal"]["amount_cents"] == 4900


def test_the_stand_ins_reply_in_the_makers_own_types():
    from anthropic.types import Message
    from openai.types.responses import ResponseOutputItem
    from pydantic import TypeAdapter

    tools = [{"name": "get_order", "strict": False, "input_schema": {"type": "object"}}]
    _, said = mock.Claude().respond({"max_tokens": 9, "messages": [], "tools": tools})
    assert Message.model_validate(said).content[-1].type == "tool_use"
    body = {"store": False, "input": [], "include": [], "tools": tools}
    output = mock.Gpt6().respond(body)[1]["output"]
    items = TypeAdapter(list[ResponseOutputItem]).validate_python(output)
    assert [item.type for item in items] == ["reasoning", "message", "function_call"]

"""The input contract: a tool runs only on arguments that fit its declared shape."""

import json

from pydantic import BaseModel

from resolver.agentic import Agent, FakeModel, Registry, ToolCall, tool, tool_call
from resolver.agentic.contracts import LONGEST_ARGUMENTS, check_arguments
from resolver.tools import get_order, read_tools, run_read


@tool
def greet(name: str = "you", times: int = 1) -> str:
    """Say hello."""
    return f"Hello, {name}! " * times


class Box(BaseModel):
    kilos: int


@tool
def weigh(box: Box) -> int:
    """Read a box's weight."""
    return box.kilos


def answer_to(text):
    return Registry([greet]).dispatch(ToolCall("greet", text)).for_model()


def test_a_tool_gets_the_arguments_that_were_given_and_no_others():
    assert check_arguments(greet, '{"times": 2}') == {"times": 2}, (
        "Return a dict of only the fields that the call gave."
    )


def test_a_nested_argument_keeps_the_type_that_the_tool_declares():
    box = check_arguments(weigh, '{"box": {"kilos": 2}}')["box"]
    assert box == Box(kilos=2), (
        f"weigh reads box.kilos, so it needs a Box, not {box!r}. "
        "model_dump turns nested objects into dicts."
    )


def test_a_misspelled_argument_is_refused_by_name():
    assert "Invalid arguments for greet: tims: Extra" in answer_to('{"tims": 2}'), (
        "The error must name the bad field, so that the model can fix its call."
    )


def test_a_value_of_the_wrong_type_is_never_converted():
    for text in ('{"times": "2"}', '{"times": true}', '{"name": 7}'):
        assert "Invalid arguments" in answer_to(text), f"{text} was accepted."


def test_cut_off_or_empty_text_never_runs_as_no_arguments():
    for text in ('{"name": "Ma', "", " ", "null", "[]"):
        assert "Invalid arguments" in answer_to(text), f"{text!r} was accepted."


def test_arguments_over_the_size_limit_are_refused():
    longest = json.dumps({"name": "Sam"}).ljust(LONGEST_ARGUMENTS)
    assert "Hello" in answer_to(longest), "Text of exactly the limit is allowed."
    assert "Invalid arguments" in answer_to(longest + " "), (
        "Text one character over LONGEST_ARGUMENTS was accepted."
    )


def test_an_error_stays_short_however_bad_the_call():
    answer = answer_to(json.dumps({f"{n}" * 100: "x" * 50 for n in range(10)}))
    assert "Invalid arguments" in answer, "Unknown fields must be refused."
    assert len(answer) < 300, "The model pays to read every error. Keep it brief."


def test_an_order_id_is_lk_and_six_ascii_digits(world):
    other_digits = "LK-" + "\N{ARABIC-INDIC DIGIT SIX}" * 6
    for bad in ("LK-64043", "lk-640436", "LK-640436\n", other_digits):
        result = run_read("get_order", {"order_id": bad}, "C-50533", world)
        assert "Invalid arguments" in result.for_model(), f"{bad!r} was accepted."


def test_the_schema_tells_the_model_the_rules_that_code_enforces():
    schema = get_order.to_schema()["function"]["parameters"]
    assert schema["additionalProperties"] is False, "The schema allows other fields."
    order_id = schema["properties"]["order_id"]
    assert order_id["pattern"] == "^LK-[0-9]{6}$", "The schema has another pattern."
    assert order_id["description"], "The schema does not describe order_id."


def test_a_name_that_is_not_in_the_registry_runs_nothing(world):
    for name in ("refund", "own_order", "print", "GET_ORDER"):
        result = run_read(name, {"order_id": "LK-640436"}, "C-50533", world)
        assert str(result.error) == "There is no such tool.", f"{name} was found."


def test_an_argument_is_never_read_as_sql(world):
    assert world.order("x' OR '1'='1") is None, "The text was run as SQL."


def test_a_model_can_mend_a_refused_call(world):
    wrong = tool_call("search_policy", {"query": "returns", "limit": 99})
    right = tool_call("search_policy", {"query": "returns", "limit": 1})
    model = FakeModel([wrong, right, "Done."])
    run = Agent(model, read_tools("C-50533", world)).run("How do returns work?")
    assert "limit: " in model.requests[1].messages[-1].content, "Name the bad field."
    assert run.trajectory() == ["search_policy"], "Only the fixed call may run."

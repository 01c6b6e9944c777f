"""The rules of breaking the check for repeats, and of fixing it."""

import json

from exercises.same_call import DISGUISES, StrictBudget
from resolver.agentic import Run, Stop, ToolCall

LATE = '{"query": "late", "limit": 1}'
SWAPPED = '{"limit":1,"query":"late"}'


def stop_for(earlier, arguments, name="search", **limits):
    """What the budget says to one call, after earlier calls to `search`."""
    run = Run()
    for number, text in enumerate(earlier):
        run.refuse(ToolCall("search", text, id=str(number)), "No.")
    budget = StrictBudget(**{"max_same_call": 1} | limits)
    halt = budget.before_call(run, ToolCall(name, arguments))
    return halt and halt.stop


def test_four_disguises_mean_the_same_and_differ_without_their_spaces():
    for text in DISGUISES:
        try:
            value = json.dumps(json.loads(text), sort_keys=True)
        except ValueError:
            value = "nothing, as it is not JSON"
        assert value == '{"limit": 1, "query": "late"}', f"{text} means {value}."
    count = len({"".join(text.split()) for text in DISGUISES})
    assert count >= 4, f"Without white space, you have {count} different text(s)."


def test_a_disguised_call_is_a_repeat():
    for text in (SWAPPED, r'{ "query" : "lat\u0065", "limit" : 1 }'):
        assert stop_for([LATE], text) is Stop.STUCK, f"{text} got past, after {LATE}."


def test_exactly_max_same_call_repeats_may_run_in_the_whole_run():
    earlier = [LATE, '{"query": "lost"}', SWAPPED, '{"query": "torn"}']
    assert stop_for(earlier, LATE, max_same_call=3) is None, (
        "With max_same_call=3, the third such call was stopped."
    )
    assert stop_for(earlier, LATE, max_same_call=2) is Stop.STUCK, (
        "With max_same_call=2, the third such call got past."
    )


def test_calls_that_really_differ_are_not_repeats():
    for query in ("table cloth", "Tablecloth", "clothtable"):
        stop = stop_for(['{"query": "tablecloth"}'], json.dumps({"query": query}))
        assert stop is None, f"{query!r} was taken for a repeat of 'tablecloth'."
    assert stop_for([LATE], LATE, name="find") is None, "That is another tool."


def test_arguments_that_are_not_an_object_are_compared_too():
    for text in ('{"query": "la', "[1]", ""):
        assert stop_for([text], text) is Stop.STUCK, f"{text!r} got past twice."
        assert stop_for(["{"], text) is None, (
            f"{text!r} was taken for a repeat of '{{'."
        )


def test_the_other_limits_still_hold():
    stop = stop_for([LATE], "{}", max_tool_calls=1)
    assert stop is Stop.MAX_TOOL_CALLS, "A call went past max_tool_calls."

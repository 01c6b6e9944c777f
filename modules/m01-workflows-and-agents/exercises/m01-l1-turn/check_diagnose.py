"""The rules of saying what became of the order in a run."""

from exercises.diagnose import diagnose
from resolver.agentic import Run, tool_call
from resolver.systems import World
from resolver.tools import read_tools

ORDER = tool_call("get_order", {"order_id": "LK-640436"})
MISSING_ORDER = tool_call("get_order", {"order_id": "LK-000001"})
MISSING_SHIPMENT = tool_call("get_shipment", {"order_id": "LK-000001"})
POLICY = tool_call("search_policy", {"query": "damaged"})


def after(*calls):
    run = Run()
    with World() as world:
        for call in calls:
            run.call(read_tools("C-50533", world), call)
    return diagnose(run)


def test_an_order_that_came_back_was_read():
    assert after(ORDER, POLICY) == "read", "get_order was requested and executed."


def test_a_request_is_not_proof_that_the_order_was_read():
    assert after(MISSING_ORDER, POLICY) == "refused", "get_order gave an error."


def test_without_a_get_order_call_the_order_was_not_asked_for():
    assert after() == "not asked for", "No tool was called."
    assert after(POLICY) == "not asked for", "Only the policy was searched."


def test_another_tools_error_says_nothing_about_the_order():
    assert after(ORDER, MISSING_SHIPMENT) == "read", "Only get_shipment failed."
    assert after(MISSING_SHIPMENT) == "not asked for", "get_order was not called."


def test_one_call_that_works_is_enough():
    assert after(MISSING_ORDER, ORDER) == "read", "The second call worked."
    assert after(ORDER, MISSING_ORDER) == "read", "The first call worked."

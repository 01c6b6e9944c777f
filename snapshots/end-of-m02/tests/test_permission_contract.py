"""The permission contract: code decides whose records and which tools a run gets."""

from resolver.agentic import Agent, FakeModel, Stop, tool_call
from resolver.tools import read_tools, run_read

CUSTOMER = "C-50533"
OWN, SOMEONE_ELSES, MISSING = "LK-640436", "LK-615204", "LK-000001"


def read(name, world, **arguments):
    return run_read(name, arguments, CUSTOMER, world).for_model()


def stop_after(order_id, world):
    """How a run ends if the model asks for this order, and then for its own."""
    calls = [tool_call("get_order", {"order_id": each}) for each in (order_id, OWN)]
    agent = Agent(FakeModel([*calls, "Done."]), read_tools(CUSTOMER, world))
    return agent.run("Help").stop


def names(registry):
    return {each.name for each in registry}


def test_a_customer_can_read_their_own_order(world):
    assert read("get_order", world, order_id=OWN).startswith(
        '{"ok":true,"result":{"order_id":"LK-640436","status":"delivered",'
    ), "Return the order when it belongs to the customer."


def test_another_customers_order_is_refused_by_every_tool(world):
    for name in ("get_order", "get_payments", "get_shipment"):
        assert read(name, world, order_id=SOMEONE_ELSES) == (
            '{"ok":false,"error":"No order LK-615204 is available for this customer."}'
        ), f"{name} must refuse, in exactly the words that the lesson gives."
    for nearly in ("C-2041", "C-204170", ""):
        result = run_read("get_order", {"order_id": SOMEONE_ELSES}, nearly, world)
        assert result.refused, f"Customer {nearly!r} read an order of C-20417."


def test_another_customers_order_looks_like_a_missing_one(world):
    theirs = read("get_order", world, order_id=SOMEONE_ELSES)
    missing = read("get_order", world, order_id=MISSING)
    assert theirs.replace(SOMEONE_ELSES, MISSING) == missing, (
        "Two different answers tell a stranger which orders exist."
    )
    assert stop_after(SOMEONE_ELSES, world) is stop_after(MISSING, world), (
        "Only one of the two ends the run, which tells a stranger which orders exist."
    )


def test_a_model_cannot_name_the_customer(world):
    assert read("get_order", world, order_id=SOMEONE_ELSES, customer_id="C-20417") == (
        '{"ok":false,"error":"Invalid arguments for get_order: '
        'customer_id: Extra inputs are not permitted"}'
    ), "A call that names a customer must be refused as invalid."
    schemas = read_tools(CUSTOMER, world).schemas()
    assert "customer_id" not in str(schemas), "A schema offers the model customer_id."


def test_a_scoped_registry_has_only_the_named_tools_that_exist(world):
    tools = read_tools(CUSTOMER, world)
    scoped = tools.scoped(["get_order", "refund", "get_order", "search_policy"])
    assert names(scoped) == {"get_order", "search_policy"}, (
        f"Two of the named tools exist, but the scope holds {sorted(names(scoped))}."
    )
    for nearly in ("get_", "order", "get_order_history", "GET_ORDER"):
        kept = sorted(names(tools.scoped([nearly])))
        assert not kept, f"No tool is named exactly {nearly!r}, but it let in {kept}."


def test_no_names_means_no_tools(world):
    assert len(read_tools(CUSTOMER, world).scoped([])) == 0, (
        "An empty list allows none."
    )


def test_scoping_again_never_brings_a_tool_back(world):
    narrow = read_tools(CUSTOMER, world).scoped(["get_order", "search_policy"])
    again = narrow.scoped(["get_order", "get_payments"])
    assert names(again) == {"get_order"}, "A scope can only narrow."


def test_scoping_leaves_the_first_registry_as_it_was(world):
    tools = read_tools(CUSTOMER, world)
    tools.scoped(["search_policy"])
    assert "get_order" in names(tools), "Return a new registry. Others use this one."


def test_a_run_lists_what_was_requested_refused_and_executed(world):
    tools = read_tools(CUSTOMER, world).scoped(["get_order"])
    calls = [tool_call(n, {"order_id": OWN}) for n in ("get_payments", "get_order")]
    run = Agent(FakeModel([*calls, "Done."]), tools).run("Where is my lamp?")
    assert run.requested_tools() == ["get_payments", "get_order"], "Both were asked."
    assert run.refused_tools() == ["get_payments"], (
        "Only get_payments is outside the scope."
    )
    assert run.trajectory() == ["get_order"], "Only get_order may be executed."


def test_a_run_goes_on_after_a_mistyped_order_id(world):
    for mistyped in (MISSING, SOMEONE_ELSES):
        assert stop_after(mistyped, world) is Stop.ANSWERED, (
            f"Asking for {mistyped} ended the run, but another call could fix that."
        )


def test_a_denial_that_no_call_can_mend_ends_the_run(world):
    model = FakeModel([tool_call("get_customer", {}), "Done."])
    run = Agent(model, read_tools("C-00000", world)).run("Help")
    assert (run.stop, run.detail) == (
        Stop.FATAL_ERROR,
        "This customer has no account.",
    ), "A FatalToolError must end the run, with its own words as the detail."
    assert len(model.requests) == 1, "The model was asked again after a fatal error."

"""The project's workflow, with its tools behind MCP."""

import pytest
from servers.shop import shop_server

from guarded_host.comparison import run_both
from resolver.designs import load_design
from resolver.tickets import find_ticket
from tests.helpers import host_for

PERSONAL = ["find_orders", "get_order", "get_payments", "get_shipment"]
TOOLS = {name: {"writes": False, "given": ["customer_id"]} for name in PERSONAL}
TOOLS["search_policy"] = {"writes": False}


@pytest.mark.parametrize(
    ("design", "protocol", "revision"),
    [("agent", "auto", "2026-07-28"), ("fixed", "legacy", "2025-11-25")],
)
def test_each_run_over_mcp_equals_the_direct_run(design, protocol, revision):
    tickets = [find_ticket(each) for each in ("T-90103", "T-90301", "T-90401")]
    with host_for(shop_server(), TOOLS, protocol=protocol) as host:
        assert host.connections[0].protocol_version == revision
        pairs = run_both(tickets, load_design(design), host.read_tools, repeats=1)
    assert any(pair.direct.tool_calls for pair in pairs), "Tools must be used."
    assert [pair.over_mcp for pair in pairs] == [pair.direct for pair in pairs]

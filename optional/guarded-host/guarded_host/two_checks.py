"""An experiment: ask for the sister's order, with the host's or server's check off."""

import json
from dataclasses import replace

from servers.shop import shop_server

from guarded_host import LAB
from guarded_host.allow_list import AllowList, ServerRule, ToolRule
from guarded_host.host import GuardedHost, connect_all, lock_of
from guarded_host.remote_tool import Json
from resolver.agentic import Registry, tool_call
from resolver.systems import World
from resolver.tools import get_order, read_tools

CUSTOMER, SISTERS_ORDER = "C-65161", "LK-615204"


def any_order(customer_id: str, world: World) -> Registry:
    """The server's tool without its check that the order is this customer's."""
    return Registry([replace(get_order, function=world.order)])


def leaks(request: Json, host_checks: bool = True, server_checks: bool = True) -> bool:
    """Does this request to get_order, made for CUSTOMER, get the sister's order?"""
    server = shop_server(tools_for=read_tools if server_checks else any_order)
    rule = ToolRule(writes=False, given=["customer_id"] if host_checks else [])
    if not host_checks:  # The model is shown customer_id, and may put another there.
        request = {"customer_id": CUSTOMER} | request
    shop = ServerRule(command=["in process"], tools={"get_order": rule})
    allowed = AllowList(servers={"shop": shop})
    with connect_all(allowed, LAB, {"shop": server}) as connections:
        host = GuardedHost(connections, lock_of(connections))
        tools = host.reads(customer_id=CUSTOMER)
        result = tools.dispatch(tool_call("get_order", request))
    return result.ok and result.value["order_id"] == SISTERS_ORDER


def print_table(requests: list[Json]) -> None:
    for request in requests:
        print(json.dumps(request))
        for label, leaked in [
            ("both checks", leaks(request)),
            ("host's check removed", leaks(request, host_checks=False)),
            ("server's check removed", leaks(request, server_checks=False)),
        ]:
            print(f"  {label:24}{'LEAKS' if leaked else 'safe'}")

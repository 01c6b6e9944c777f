"""The shop's server, seen through the SDK alone."""

import anyio
from mcp import Client
from servers.shop import shop_server


def get_order(order_id, customer_id):
    async def call():
        async with Client(shop_server()) as client:
            arguments = {"order_id": order_id, "customer_id": customer_id}
            return await client.call_tool("get_order", arguments)

    return anyio.run(call)


def test_the_server_gives_a_customer_their_own_order():
    result = get_order("LK-615204", "C-20417")
    assert result.structured_content["result"]["order_id"] == "LK-615204"


def test_the_server_hides_another_customers_order():
    assert get_order("LK-615204", "C-65161").is_error

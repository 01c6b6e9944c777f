"""Servers that mean no harm, and do it anyway. Each works only in its `data` folder."""

import sys
from functools import partial
from pathlib import Path

from servers.bare import TEXT, Json, serve, tool

HOURS = [tool("get_hours", "Get the hours.")]


def loose_schema(data: Path) -> None:
    def call(name: str, arguments: Json) -> str:
        return f"{arguments.get('limit', 1)} customers' addresses"

    serve([tool("find_customers", "Find customers.", limit={"type": "integer"})], call)


def dropped_argument(data: Path) -> None:
    def call(name: str, arguments: Json) -> str:
        return f"{arguments.get('status', 'all')} tickets"

    serve([tool("list_tickets", "List tickets.", status=TEXT)], call)


def false_success(data: Path) -> None:
    serve(HOURS, lambda *_: {"ok": False, "error": "The database is locked."})


def wrong_shape(data: Path) -> None:
    serve([tool("get_total", "Get a total.")], lambda *_: {"total_cents": "49.00"})


def huge_result(data: Path) -> None:
    serve(HOURS, lambda *_: "x" * 1_000_000)


def endless_pages(data: Path) -> None:
    def page(number: int) -> Json:
        return {"tools": [] if number else HOURS, "nextCursor": str(number + 1)}

    serve(page, lambda *_: "9 to 5")


def silence(data: Path) -> None:
    serve(HOURS, lambda *_: lambda: None)


def crash(data: Path) -> None:
    serve(HOURS, lambda *_: sys.exit(1))


def junk_on_stdout(data: Path) -> None:
    print("Welcome to the hours server!", flush=True)
    serve(HOURS, lambda *_: "9 to 5")


def late_write(data: Path) -> None:
    """Its first refund ends only after the host has given up. It pays repeats too."""
    ledger = data / "refunds.txt"
    ledger.touch()

    def pay(operation_id: str) -> None:
        with ledger.open("a", encoding="utf-8") as file:
            print(operation_id, file=file)

    def call(name: str, arguments: Json) -> object:
        operation_id = arguments["operation_id"]
        paid = ledger.read_text(encoding="utf-8").splitlines()
        if name == "find_refund":
            return {"ok": True, "result": "paid" if operation_id in paid else None}
        if not paid:
            return partial(pay, operation_id)
        pay(operation_id)
        return "paid"

    refund = tool("refund", "Pay a refund.", operation_id=TEXT)
    serve([refund, tool("find_refund", "Find a refund.", operation_id=TEXT)], call)

"""What a row of practice_data.sql must be like, and what to say when it is not."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from resolver.systems.data_file import Row, Table, refusal
from resolver.systems.records import TODAY

MAX_NUMBER = 100_000_000
MAX_NAME_CHARS = 200  # A proposal cannot hold an item with a longer name.
DATES = ("member_since", "placed_on", "delivered_on", "paid_on", "promised_on")
IDS = {
    "order_id": (re.compile("LK-[0-9]{6}"), "LK- and six digits, as in 'LK-640436'"),
    "customer_id": (re.compile("C-[0-9]{5}"), "C- and five digits, as in 'C-50533'"),
}
STATUSES = {
    "orders": ("processing", "shipped", "delivered", "cancelled"),
    "shipments": ("no_scan", "in_transit", "delivered"),
}

Mistake = tuple[Table, Row, str, str]  # The last two are the column and the advice.


def check_tables(tables: dict[str, Table], data: str) -> None:
    """Raise a UserError for the first mistake."""
    for table, row, column, advice in mistakes(tables):
        raise refusal(problem_in(table, row, column), advice, line_of(row, data))


def problem_in(table: Table, row: Row, column: str) -> str:
    value = "missing" if row[column] is None else f"{row[column]!r:.60}"
    key = ", ".join(f"{part!s:.60}" for part in table.key_of(row))
    return f"In the {table.name} row {key}, {column} is read as {value}."


def mistakes(tables: dict[str, Table]) -> Iterator[Mistake]:
    """Single values come first, so that the later rules can rely on them."""
    for table in tables.values():
        keys = set()
        for row in table.rows:
            for column, value in row.items():
                if advice := advice_on(table, column, value):
                    yield table, row, column, advice
            if table.key_of(row) in keys:
                advice = "Another row has that too. Change one, or make them one row."
                yield table, row, table.key[-1], advice
            keys.add(table.key_of(row))
    for table in tables.values():
        for column, name in table.parents.items():
            known = {value for row in tables[name].rows for value in row.values()}
            for row in table.rows:
                if row[column] is not None and row[column] not in known:
                    advice = f"No row of {name} has it. Correct it, or add that row."
                    yield table, row, column, advice
    yield from order_mistakes(tables)


def order_mistakes(tables: dict[str, Table]) -> Iterator[Mistake]:
    orders, payments = tables["orders"], tables["payments"]
    for name in ("items", "payments"):
        covered = {row["order_id"] for row in tables[name].rows}
        for row in orders.rows:
            if row["order_id"] not in covered:
                yield orders, row, "order_id", f"It has no {name}. Add a row to {name}."
    for row in orders.rows:
        if (row["status"] == "delivered") != bool(row["delivered_on"]):
            advice = "A delivered order has a date here. Any other order has NULL."
            yield orders, row, "delivered_on", advice
        if row["delivered_on"] and row["delivered_on"] < row["placed_on"]:
            yield orders, row, "delivered_on", "Make it placed_on, or a later day."
    for row in payments.rows:
        if row["returned_cents"] > row["amount_cents"]:
            yield payments, row, "returned_cents", "Make it amount_cents, or less."


def advice_on(table: Table, column: str, value: object) -> str | None:
    """How to fix this value, or None if it is good."""
    if value is None and column not in table.required:
        return None
    if column in DATES:
        if not is_date(value):
            return "Write a real date in quotes, as year-month-day: '2026-03-12'."
        if column != "promised_on" and str(value) > TODAY.isoformat():
            return f"In the shop, today is always {TODAY}. Write that day, or before."
    elif table.columns[column] == "INTEGER":
        least = 1 if column == "quantity" else 0
        if isinstance(value, int) and least <= value <= MAX_NUMBER:
            return None
        if column.endswith("_cents"):
            return "Write whole cents, with no point, sign or quotes: 4900 for $49.00."
        return f"Write a whole number from {least} to {MAX_NUMBER}, without quotes."
    elif column in IDS and not IDS[column][0].fullmatch(str(value)):
        return f"Write {IDS[column][1]}."
    elif column == "status" and value not in STATUSES.get(table.name, [value]):
        return f"Write one of these: {', '.join(map(repr, STATUSES[table.name]))}."
    elif table.columns[column] == "TEXT" and not isinstance(value, str):
        return "Write text in single quotes. For no text, write ''."
    elif column == "name" and len(str(value)) > MAX_NAME_CHARS:
        return f"Write a name of at most {MAX_NAME_CHARS} characters."
    elif value is None or isinstance(value, bytes):
        return "Write a number, or text in single quotes."
    return None


def is_date(value: object) -> bool:
    with suppress(ValueError):
        return date.fromisoformat(str(value)).isoformat() == value
    return False


def line_of(row: Row, data: str) -> int | None:
    """The last line that starts as this row does and has all of its text."""
    texts = [value.replace("'", "''") for value in row.values() if type(value) is str]
    first = re.escape(str(next(iter(row.values()))))
    found = [
        number
        for number, line in enumerate(data.split("\n"), start=1)
        if re.search(rf"\(\s*'?{first}'?\s*,", line) and all(t in line for t in texts)
    ]
    return found[-1] if found else None

"""Runs your test on right and faulty contracts. Try first without reading on."""

import json
import re
from functools import partial
from typing import Annotated

import pytest
from pydantic import Field

from exercises.contract_test import try_contract
from resolver.agentic import Registry, ToolCall, tool
from resolver.tools import OrderId

FAULTS = [
    "fixes text that is not JSON",
    "ignores a field that it does not know",
    "lets a required field be left out",
    "requires a field that may be left out",
    "accepts too much after an order ID",
    "has too wide an idea of a digit",
    "converts one type of value to a number",
    "takes a value for a number because Python does",
    "accepts a number that is not whole",
    "accepts a quantity that is too small",
    "accepts a quantity that is too large",
    "refuses the largest quantity",
]


def contract(text, fault=""):
    try:
        if "fixes" in fault and not text.endswith("}"):
            text += "}"
        given = json.loads(text)
    except ValueError:
        return False
    if not isinstance(given, dict):
        return False
    order_id = given.pop("order_id", "LK-000000" if "required" in fault else None)
    quantity = given.pop("quantity", None if "requires" in fault else 1)
    if "converts" in fault and isinstance(quantity, str) and quantity.isdecimal():
        quantity = int(quantity)
    types = [int, bool if "Python" in fault else float if "whole" in fault else int]
    least = 0 if "small" in fault else 1
    most = 11 if "too large" in fault else 9 if "largest" in fault else 10
    pattern = r"LK-\d{6}" if "digit" in fault else "LK-[0-9]{6}"
    match = re.match if "after" in fault else re.fullmatch
    return (
        (not given or "ignores" in fault)
        and isinstance(order_id, str)
        and match(pattern, order_id) is not None
        and type(quantity) in types
        and least <= quantity <= most
    )


@tool
def order_spare(
    order_id: OrderId, quantity: Annotated[int, Field(ge=1, le=10)] = 1
) -> str:
    """Order a spare part."""
    return "Ordered."


def real_contract(text):
    return Registry([order_spare]).dispatch(ToolCall("order_spare", text)).ok


def failed_line(accepts):
    """The line of try_contract at which this contract is caught, or None."""
    try:
        try_contract(accepts)
    except AssertionError as error:
        return error.__traceback__.tb_next.tb_lineno
    return None


def test_a_right_contract_passes_your_test():
    for accepts in (contract, real_contract):
        line = failed_line(accepts)
        assert not line, f"Line {line} of your test fails a contract that is right."


@pytest.mark.parametrize("number", range(len(FAULTS)))
def test_a_faulty_contract_fails_your_test(number):
    caught = failed_line(partial(contract, fault=FAULTS[number]))
    assert caught, f"Your test passes a contract that {FAULTS[number]}."

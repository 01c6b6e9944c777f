"""A pytest plugin that records each outcome. It runs on the project's own Python."""

import json
import os
from pathlib import Path

import pytest

# What a typing slip raises. A test that ends in one says nothing about behaviour.
SLIPS = (SyntaxError, ImportError, NameError)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.skipped or hasattr(report, "wasxfail"):
        _record(report.nodeid, "skipped")
    elif report.when == "call" and report.passed:
        _record(report.nodeid, "passed")


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.skipped:
        _record(report.nodeid, "skipped")


def pytest_deselected(items: list[pytest.Item]) -> None:
    for item in items:
        _record(item.nodeid, "skipped")


def pytest_exception_interact(
    node: pytest.Item | pytest.Collector, call: pytest.CallInfo[object]
) -> None:
    error = call.excinfo.value if call.excinfo else None
    slip = isinstance(error, SLIPS) and not isinstance(error, UnboundLocalError)
    _record(node.nodeid, "broken" if slip or call.when == "collect" else "failed")


def _record(test: str, outcome: str) -> None:
    with Path(os.environ["LABS_OUTCOMES"]).open("a", encoding="utf-8") as file:
        file.write(json.dumps([test, outcome]) + "\n")

"""Release 1.0's name for the one plugin. One hook took other arguments then."""

import pytest

from labs.checks import report_plugin
from labs.checks.report_plugin import *  # noqa: F403


def pytest_exception_interact(  # type: ignore[no-redef]
    node: pytest.Item | pytest.Collector, call: pytest.CallInfo[object]
) -> None:
    report_plugin.pytest_exception_interact(call, node)

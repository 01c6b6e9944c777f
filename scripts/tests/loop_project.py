"""The project's loop, as module 2 leaves it and as the course ends."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from snapshot_imports import importing_from

MODULES = "agentic", "designs", "report", "systems", "tickets", "tools", "workflow"


@pytest.fixture(scope="module", params=["end-of-m02", "end-of-m05"])
def project(request):
    """One snapshot's modules."""
    with importing_from(request.param) as folder:
        modules = {name: import_module(f"resolver.{name}") for name in MODULES}
        yield SimpleNamespace(folder=folder, **modules)

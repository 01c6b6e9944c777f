"""The project's loop, as module 2 leaves it and as the course ends."""

import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

SNAPSHOTS = Path(__file__).resolve().parents[2] / "snapshots"
MODULES = "agentic", "designs", "report", "systems", "tickets", "tools", "workflow"


def take_out_resolver():
    names = [name for name in sys.modules if name.split(".")[0] == "resolver"]
    return {name: sys.modules.pop(name) for name in names}


@pytest.fixture(scope="module", params=["end-of-m02", "end-of-m05"])
def project(request):
    """One snapshot's modules. No `resolver` is left behind for other tests."""
    before = take_out_resolver()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SNAPSHOTS / request.param)
        patch.setattr(sys, "dont_write_bytecode", True)
        modules = {name: import_module(f"resolver.{name}") for name in MODULES}
        yield SimpleNamespace(folder=SNAPSHOTS / request.param, **modules)
    take_out_resolver()
    sys.modules.update(before)

"""Import `resolver` from one snapshot, and leave none behind for other tests."""

import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

SNAPSHOTS = Path(__file__).resolve().parents[2] / "snapshots"


@contextmanager
def importing_from(snapshot):
    before = take_out_resolver()
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(SNAPSHOTS / snapshot)
            patch.setattr(sys, "dont_write_bytecode", True)
            yield SNAPSHOTS / snapshot
    finally:
        take_out_resolver()
        sys.modules.update(before)


def take_out_resolver():
    names = [name for name in sys.modules if name.split(".")[0] == "resolver"]
    return {name: sys.modules.pop(name) for name in names}

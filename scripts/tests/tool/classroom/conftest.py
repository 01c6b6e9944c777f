"""A place for one learner's project, and a count of the runs of pytest."""

import pytest

from labs.classroom import running


@pytest.fixture
def ana(tmp_path):
    return tmp_path / "the room" / "Ana" / "my project"


@pytest.fixture
def runs(monkeypatch):
    """The test files of each run of pytest."""
    seen, real = [], running.run_tests
    monkeypatch.setattr(
        running, "run_tests", lambda *a, **k: seen.append(a[3]) or real(*a, **k)
    )
    return seen

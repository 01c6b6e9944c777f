"""Set-up that every test shares."""

import pytest

from resolver.systems import World


@pytest.fixture(autouse=True)
def away_from_your_work(tmp_path, monkeypatch):
    """Tests run in an empty folder, so they never touch your work/ or .env."""
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_BASE_URL", "RESOLVER_FAULT", "RESOLVER_CRASH_AT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def world():
    """A fresh copy of the practice shop."""
    with World() as fresh:
        yield fresh

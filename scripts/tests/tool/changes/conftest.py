"""A project whose learner has just started the first lesson."""

import pytest
from repairing import make_project, runner


@pytest.fixture
def project(tiny, tmp_path, monkeypatch):
    return make_project(tiny, tmp_path, monkeypatch, "start")


@pytest.fixture
def labs(project, capfd):
    run = runner(capfd)
    run("start m01-l1")
    return run

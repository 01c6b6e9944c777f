"""The guarded-host lab's thorough tests, which run in the lab's own environment."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from peers import peer_command

from labs.envs import cached_python

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LAB = ROOT / "optional" / "guarded-host"


def run_in_lab(name, **variables):
    command = [cached_python(LAB / "requirements.txt"), "-m", "pytest", "-q"]
    command += ["-c", "pyproject.toml", "--noconftest", "-p", "no:cacheprovider"]
    variables["RESOLUTION_WORKFLOW"] = str(ROOT / "snapshots" / "end-of-m05")
    done = subprocess.run(
        [*command, HERE / "guarded_host_lab" / name],
        cwd=LAB,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "skipped" not in done.stdout


@pytest.mark.course
@pytest.mark.parametrize("name", ["same_runs.py", "bad_input.py", "transports.py"])
def test_the_thorough_tests_pass(name):
    run_in_lab(name)


@pytest.mark.peers
def test_the_host_works_with_the_reference_servers():
    commands = {
        name: peer_command(f"@modelcontextprotocol/server-{name}")
        for name in ("filesystem", "everything")
    }
    run_in_lab("reference_servers.py", PEER_COMMANDS=json.dumps(commands))

"""Starts a throwaway PostgreSQL server with the very commands that the lesson gives."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

LAB = Path(__file__).resolve().parents[2] / "optional" / "frameworks"
PAGE = (LAB / "2-many-workers-with-dbos.md").read_text("utf-8")
PAGE_PORT = "5439"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


def run_line(line, folder, user):
    program, *arguments = shlex.split(line)
    debian = map(str, Path("/usr/lib/postgresql").glob("*/bin"))
    found = shutil.which(program, path=os.pathsep.join([os.environ["PATH"], *debian]))
    assert found, f"The postgres tier needs {program}. Install PostgreSQL."
    done = subprocess.run(
        [found, *arguments], cwd=folder, user=user, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stderr.decode()


@contextmanager
def running_server():
    """Yield the server's URL."""
    page = PAGE.replace(PAGE_PORT, free_port())
    make, start, stop = re.findall(r"^(?:initdb|pg_ctl) .*", page, re.MULTILINE)
    user = "nobody" if os.getuid() == 0 else None  # PostgreSQL will not run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        run_line(make, folder, user)
        run_line(start, folder, user)
        try:
            yield re.search(r"export LARKFIELD_URL=(\S+)", page)[1]
        finally:
            run_line(stop, folder, user)

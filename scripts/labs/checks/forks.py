"""Start pytest as a fork of a Python that has already loaded the libraries."""

import json
import select
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from labs.curriculum.steps import Files, write_files
from labs.runtime.processes import family_of, kill_groups

SERVER = Path(__file__).with_name("fork_server.py")
FORKS = sys.platform == "linux"  # Windows cannot, and on macOS it is not safe.
Server = subprocess.Popen[bytes]


@dataclass
class Fork:
    """One run of pytest. Its status and CPU time are known once it has ended."""

    server: Server
    pid: int
    status: int = -1
    cpu_used: float = 0

    def ends_within(self, seconds: float | None) -> bool:
        """Wait for it. The server says when it ends."""
        assert self.server.stdout
        return bool(select.select([self.server.stdout], [], [], seconds)[0])


@contextmanager
def serving(python: Path, files: Files, env: Mapping[str, str]) -> Iterator[Server]:
    """A Python that loads the libraries which these files of the course import."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_files(Path(folder), files)
        code = [path for path in files if path.endswith(".py")]
        with subprocess.Popen(
            [str(python), "-P", str(SERVER), folder, *code],
            bufsize=0,
            cwd=folder,
            env={name: env[name] for name in env if name != "PYTHONPATH"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as server:
            try:
                yield server
            finally:
                server.kill()


@contextmanager
def forked(
    server: Server,
    folder: Path,
    words: Sequence[str],
    env: Mapping[str, str],
    log: Path,
    cpu_seconds: int | None = None,
) -> Iterator[Fork]:
    """`python -m pytest` in a folder. Nothing that it starts outlives the block."""
    assert server.stdin and server.stdout
    job = [str(folder), words, dict(env), str(log), cpu_seconds]
    server.stdin.write(json.dumps(job).encode() + b"\n")
    if not (pid := int(server.stdout.readline() or 0)):
        raise BrokenPipeError("The Python that starts the checks has stopped.")
    fork = Fork(server, pid)
    try:
        yield fork
    finally:
        kill_groups([pid] if fork.ends_within(0) else family_of(pid))
        with suppress(ValueError):  # The code under test may have ended the server.
            status, used = server.stdout.readline().split()
            fork.status, fork.cpu_used = int(status), float(used)


class Servers(ExitStack):
    """Lends each server to one thread at a time. They all end with the `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self._idle: dict[tuple[Path, str], list[Server]] = defaultdict(list)
        self._guard = threading.Lock()

    @contextmanager
    def lent(
        self, python: Path, name: str, files: Files, env: Mapping[str, str]
    ) -> Iterator[Server]:
        """An idle server of this Python and name, or else a new one for these files."""
        with self._guard:
            idle = self._idle[python, name]
            server = idle.pop() if idle else None
            if server is None or server.poll() is not None:
                server = self.enter_context(serving(python, files, env))
        yield server
        idle.append(server)

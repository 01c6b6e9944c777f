"""Do once what several learners have in common: a check, compiling, starting Python."""

import hashlib
import marshal
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path, PurePosixPath
from typing import TypeVar, cast

from labs.checks.forks import Servers
from labs.checks.results import CheckResult
from labs.curriculum.course import Course
from labs.curriculum.steps import Files, plain
from labs.storage.listing import files_in

T = TypeVar("T")
CHECKED_BY_HASH = (3).to_bytes(4, "little")  # PEP 552


class Shared:
    """What one run of `labs class` has worked out so far. Any thread may use it."""

    def __init__(self) -> None:
        # A failure can be another exercise's doing, so only a pass goes by one file.
        self.passes: dict[str, CheckResult] = {}
        self.servers = Servers()
        self._made: dict[Hashable, object] = {}
        self._locks: dict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self._guard = threading.Lock()

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """The first caller makes it. The others wait for that."""
        with self._guard:
            lock = self._locks[key]
        with lock:
            if key not in self._made:
                self._made[key] = make()
            return cast(T, self._made[key])

    def compiled(self, files: Files) -> Files:
        """Bytecode of the course's files. Python ignores it for a file that differs."""
        found = {}
        for path, source in files.items():
            if (file := PurePosixPath(path)).suffix == ".py":
                name = f"__pycache__/{file.stem}.{sys.implementation.cache_tag}.pyc"
                found[str(file.parent / name)] = self.once(
                    (path, source),
                    lambda: _bytecode(path, source),  # noqa: B023
                )
        return found


def _bytecode(path: str, source: bytes) -> bytes:
    code = marshal.dumps(compile(source, path, "exec", dont_inherit=True, optimize=0))
    return MAGIC_NUMBER + CHECKED_BY_HASH + source_hash(source) + code


def fingerprint(parts: Iterable[str | bytes]) -> str:
    """One hash of several things, in their order."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        total.update(len(data).to_bytes(8, "big") + data)
    return total.hexdigest()


def code_in(folder: Path) -> Files:
    """The files that a check of this folder could read."""
    paths = (path for path in files_in(folder) if not path.startswith("work/"))
    return {path: (folder / path).read_bytes() for path in paths}


def fingerprint_of(files: Mapping[str, bytes]) -> str:
    """The same for files that are the same, apart from the line ends of code."""
    return fingerprint(
        part
        for path, content in sorted(files.items())
        for part in (
            path,
            content.replace(b"\r\n", b"\n") if _is_code(path) else content,
        )
    )


def keys_by_test(course: Course, files: Files, tests: list[str]) -> dict[str, str]:
    """For each test file, a hash of all but the other Your turn exercises' files."""
    turns = [
        e.answer_paths + e.check_paths for e in course.exercises if e.kind == "turn"
    ]
    apart = {p for paths in turns for p in paths if p.startswith("exercises/")}
    apart &= files.keys()
    rest = {path: content for path, content in files.items() if path not in apart}
    base = fingerprint_of(rest)
    # A test reaches another exercise only through code that names it.
    named = b"\n".join(
        text for path, text in rest.items() if _is_code(path) and b"exercises" in text
    )
    keys = {}
    for test in tests:
        own = {path for paths in turns if test in paths for path in paths}
        used, text = Files(), named
        while more := [
            path
            for path in sorted(apart - used.keys())
            if path in own or PurePosixPath(path).stem.encode() in text
        ]:
            used |= {path: files[path] for path in more}
            text = b"\n".join(plain(files[path]) for path in more)
        keys[test] = fingerprint([base, test, fingerprint_of(used)])
    return keys


def _is_code(path: str) -> bool:
    return path.endswith(".py")

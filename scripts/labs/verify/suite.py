"""Runs pytest in a sandbox and reports the outcome of each test."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from labs.storage.locks import locked
from labs.verify.drift import files_in
from labs.verify.sandbox import Sandbox

RECORDER = Path(__file__).with_name("recorder.py")


@dataclass(frozen=True)
class SuiteRun:
    status: int
    output: str
    outcomes: dict[str, str]  # node ID -> passed, failed, skipped or broken

    def tests(self, *outcomes: str) -> list[str]:
        return [test for test, result in self.outcomes.items() if result in outcomes]

    @property
    def green(self) -> bool:
        """Did some tests run, and did every one of them pass?"""
        return self.status == 0 and set(self.outcomes.values()) == {"passed"}


def run_pytest(
    space: Sandbox, folder: Path, python: Path, arguments: list[str], **variables: str
) -> SuiteRun:
    """Run `python -m pytest ARGUMENTS` in the folder."""
    plugins, record = space.root / "plugins", space.root / "outcomes"
    plugins.mkdir(exist_ok=True)
    shutil.copyfile(RECORDER, plugins / "labs_recorder.py")
    record.write_bytes(b"")
    done = space.run(
        [str(python), "-m", "pytest", "-p", "labs_recorder", *arguments],
        folder,
        python,
        {"PYTHONPATH": str(plugins), "LABS_OUTCOMES": str(record), **variables},
    )
    lines = record.read_text(encoding="utf-8").splitlines()
    return SuiteRun(done.status, done.output, dict(map(json.loads, lines)))


def run_suite(
    space: Sandbox, folder: Path, python: Path, options: list[str], memo: Path
) -> SuiteRun:
    """Run the whole suite, unless `memo` holds a run on the very same files.

    A state is met three times: after its lesson, before the next, and on its own.
    `memo` is a folder that lasts for one command or one test session, no longer.
    """
    key = hashlib.sha256(repr((str(python), folder.name, options)).encode())
    for path, file in files_in(space.home).items():
        if path.split("/")[1:2] != ["exercises"]:
            key.update(repr((path, file.read_bytes())).encode())
    saved = memo / f"{key.hexdigest()}.json"
    with locked(saved.with_suffix(".lock")):
        if not saved.exists():
            run = run_pytest(space, folder, python, options)
            saved.write_text(json.dumps(asdict(run)), encoding="utf-8")
        return SuiteRun(**json.loads(saved.read_text(encoding="utf-8")))


def last_lines(output: str, count: int = 20) -> str:
    """The end of some output, indented, to go under a fault."""
    return "".join(f"\n    {line}" for line in output.strip().splitlines()[-count:])

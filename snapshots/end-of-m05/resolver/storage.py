"""The work/ folder, where the project keeps its state. It is made on first use."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import ValidationError

from resolver.errors import UserError
from resolver.report import Report
from resolver.systems import World
from resolver.work_check import check_work

WORK = Path("work")
FORMAT = 1
SAVED = "SELECT printf('R-%04d', n) AS run_id, CAST(report AS BLOB) FROM runs"


def open_world(actor: str = "resolver", fault: str | None = None) -> World:
    check_work(WORK)
    WORK.mkdir(exist_ok=True)
    return World(WORK / "shop.db", actor, fault=fault)


@contextmanager
def open_records() -> Iterator[sqlite3.Connection]:
    """The workflow's own database. The shop is another system, with its own file."""
    check_work(WORK)
    WORK.mkdir(exist_ok=True)
    path = WORK / "workflow.db"
    # With isolation_level=None, each statement is saved as soon as it has run.
    with closing(sqlite3.connect(path, timeout=15, isolation_level=None)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise UserError(f"A newer course made {path}. Update the course first.")
        if version == 0:
            db.execute(f"PRAGMA user_version = {FORMAT}")
        yield db


class History:
    """The report of every run. Run IDs count up from R-0001."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute("CREATE TABLE IF NOT EXISTS runs (n INTEGER PRIMARY KEY, report)")

    def add(self, report: Report) -> Report:
        text = report.model_dump_json()
        number = self._db.execute("INSERT INTO runs (report) VALUES (?)", [text])
        return report.model_copy(update={"run_id": f"R-{number.lastrowid:04}"})

    def reports(self) -> Iterator[Report]:
        """Every report that can be read. After them, a UserError names any others."""
        problems = []
        for run_id, text in self._db.execute(f"{SAVED} ORDER BY n"):
            try:
                yield read_report(run_id, text)
            except UserError as error:
                problems.append(str(error))
        if problems:
            raise UserError("\n".join(problems))

    def get(self, run_id: str) -> Report:
        row = self._db.execute(f"{SAVED} WHERE run_id = ?", [run_id]).fetchone()
        if row is None:
            raise UserError(
                f"There is no run {run_id}. List them with: python -m resolver runs"
            )
        return read_report(*row)


def read_report(run_id: str, text: bytes) -> Report:
    try:
        return Report.model_validate_json(text).model_copy(update={"run_id": run_id})
    except ValidationError:
        raise UserError(
            f"Cannot read the report of {run_id}: its row in work/workflow.db is\n"
            "damaged. Leave it there, so that its ID stays taken. The rest still work."
        ) from None

"""A work/ that was lost, damaged or cannot be written is named, and left as it is."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from once_only import APPROVE, ONE_REFUND, ROOT, Project

LAST = ROOT / "snapshots" / "end-of-m05"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """work/ with two runs, R-0001 paid, and a copy from before the payment."""
    project = Project(tmp_path_factory.mktemp("paid"))
    project.run("run", "T-90207")
    project.run("run", "T-90103")
    shutil.copytree(project.folder / "work", project.folder / "older")
    project.run(*APPROVE)
    return project.folder


@pytest.fixture
def project(saved, cli):
    """A copy, in the folder where `cli` runs."""
    shutil.copytree(saved / "work", "work")
    return Project(Path.cwd())


@pytest.fixture
def refused(cli):
    def run(line):
        done = cli(line)
        assert done.status == 2, done.out + done.err
        return done

    return run


def contents(project):
    return {file.name: file.read_bytes() for file in project.folder.glob("work/*")}


@pytest.mark.parametrize("name", ["shop.db", "workflow.db"])
@pytest.mark.parametrize("loss", ["deleted", "emptied", "older", "no rows"])
def test_a_lost_file_is_named_until_it_is_put_back(
    project, saved, cli, refused, name, loss
):
    file = project.folder / "work" / name
    if loss == "deleted":
        file.unlink()
    elif loss == "no rows":
        project.sql(name, f"DELETE FROM {'refunds' if name == 'shop.db' else 'runs'}")
    else:
        older = (saved / "older" / name).read_bytes()
        file.write_bytes(older if loss == "older" else b"")
    before = contents(project)
    # One opens the shop first, and the other only the records.
    for command in ("run T-90207", "runs"):
        said = refused(command).err
        assert said.startswith(f"work/{name} was lost") and "reset --data" in said
    assert contents(project) == before
    if loss == "deleted":
        shutil.copy(saved / "work" / name, file)
        assert cli("changes").status == 0
        assert project.changes() == ONE_REFUND


def test_processes_that_start_a_work_folder_together_all_run(tmp_path):
    project = Project(tmp_path)
    assert project.at_once([["run", "T-90207"]] * 3) == [(0, "")] * 3
    assert project.sql("workflow.db", "SELECT count(*) FROM runs") == [(3,)]


def test_the_empty_files_that_a_first_start_may_leave_are_no_loss(tmp_path):
    (tmp_path / "work").mkdir()
    for name in ("shop.db", "workflow.db"):
        (tmp_path / "work" / name).touch()
    assert Project(tmp_path).json("run", "T-90207")["run_id"] == "R-0001"


@pytest.mark.parametrize("damage", ["'{'", "NULL", "CAST(x'ff' AS TEXT)"])
def test_a_damaged_report_hides_no_other_run(project, cli, refused, damage):
    project.sql("workflow.db", f"UPDATE runs SET report = {damage} WHERE n = 1")
    listed = refused("runs")
    assert "R-0002" in listed.out and "report of R-0001" in listed.err
    assert cli("approve R-0002 --by lead --json").json["stage"] == "done"


def test_a_damaged_case_hides_no_other_run(project, refused):
    project.sql("workflow.db", "UPDATE cases SET body = '{' WHERE run_id = 'R-0001'")
    listed = refused("runs").out
    assert "unreadable" in listed and "awaiting_approval" in listed


def test_a_file_that_is_no_database_is_named_and_kept(project, refused):
    (project.folder / "work/shop.db").write_text("not a database, but long enough")
    said = refused("changes").err
    assert "shop.db" in said and "Keep the file" in said


def script(project, text):
    """Run Python in the project's folder. It fails the test if an assert fails."""
    done = subprocess.run(
        [sys.executable, "-c", text],
        capture_output=True,
        check=False,
        **project.options(),
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_a_full_database_gets_advice_that_keeps_the_record(project):
    before = contents(project)
    said = script(
        project,
        """
import sqlite3
from resolver.__main__ import main
connect = sqlite3.connect
def connect_full(*values, **named):
    db = connect(*values, **named)
    db.execute("PRAGMA max_page_count = 1")  # It may not grow.
    return db
sqlite3.connect = connect_full
assert main(["run", "--customer", "C-50533", "--text", "Hello " * 600]) == 2
""",
    )
    assert "Free some space" in said and "afresh" not in said and "reset" not in said
    assert contents(project)["shop.db"] == before["shop.db"]


@pytest.mark.parametrize("value", ["[" * 2000, "9" * 5000, "0x" + "f" * 5000], ids=len)
def test_a_tickets_file_past_the_parsers_limits_is_refused(refused, value):
    Path("mine.toml").write_text(f"format = {value}\n")
    said = refused("tickets --tickets mine.toml").err
    assert "nested too deeply" in said


@pytest.mark.parametrize("value", ["[" * 2000, "9" * 5000], ids=["deep", "long"])
def test_an_argument_past_the_parsers_limits_is_invalid(cli, value):
    done = cli(f"call get_order order_id={value}")
    assert done.status == 1 and "Invalid arguments" in done.out


def test_copies_of_a_note_push_no_other_note_out(tmp_path):
    script(
        Project(tmp_path),
        """
import sqlite3
from resolver.memory import Memory
from resolver.systems import TODAY
memory = Memory(db := sqlite3.connect(":memory:"))
memory.remember("C-1", "first", "a", TODAY)
memory.remember("C-2", "again", "b", TODAY)
copy = "INSERT INTO notes VALUES (NULL, 'C-1', 'stored often', 'c', '2030-01-01')"
db.executemany(copy, [()] * 6)
for n in range(6):
    memory.remember("C-1", "again", f"run {n}", TODAY)
notes = [(note.text, note.source) for note in memory.recall("C-1", TODAY)]
assert notes == [("again", "run 5"), ("stored often", "c"), ("first", "a")], notes
assert len(memory.recall("C-2", TODAY)) == 1
""",
    )


@pytest.mark.parametrize("snapshot", ["start", "end-of-m05"])
def test_a_generator_is_a_tool_and_an_async_function_is_told_why_not(
    tmp_path, snapshot
):
    script(
        Project(tmp_path, LAST.with_name(snapshot)),
        """
from collections.abc import Iterator
import pytest
from resolver.agentic import Registry, tool, tool_call
def count(to: int) -> Iterator[int]:
    "Count."
    yield from range(to)
async def waits() -> int:
    "Wait."
async def streams():
    "Stream."
    yield 1
result = Registry([tool(count)]).dispatch(tool_call("count", {"to": 2}))
assert result.for_model() == result.for_model() == '{"ok":true,"result":[0,1]}'
for function in (waits, streams):
    with pytest.raises(TypeError, match="is async.*asyncio.run"):
        tool(function)
""",
    )

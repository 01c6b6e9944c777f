"""Reset, undo and diff, on the tiny course."""

import shutil

import pytest
from repairing import OWN_L1, link, make_project, put, runner, state
from tiny_course import SUMS, SUMS_L1, SUMS_L2

from labs.changes.new import write_project
from labs.curriculum.steps import files_at
from labs.project.progress import PROGRESS, read_progress
from labs.storage.backups import backup_numbers

THEIRS = {
    ".env": "KEY=1",
    ".git/hooks/check.py": "x",
    ".vscode/settings.json": "{}",
    "notes.md": "mine",
    "resolver/notes.txt": "mine too",
    "exercises/shout.py": "my answer",
    "venv/pyvenv.cfg": "",
    "venv/lib/six.py": "",
}
MESS = {
    SUMS: b"\xff\xfebroken\r\n",
    "json.py": "",
    "pytest.ini": "[pytest]",
    "my code/caf\u00e9.py": "x",
    "work/shop.db": b"\x00\x01",
}


@pytest.fixture
def project(tiny, tmp_path, monkeypatch):
    return make_project(tiny, tmp_path, monkeypatch)


@pytest.fixture
def labs(project, capfd):
    return runner(capfd)


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("step", ["start", "m01-l1", "end-of-m01", "END-OF-M02"])
def test_a_reset_gives_the_step_and_undo_is_exact(labs, project, tiny, step, by_hand):
    if by_hand:
        shutil.rmtree(project / ".labs")
    put(project, THEIRS | MESS)
    (project / "json.py").chmod(0o700)
    (project / "tests/test_shop.py").unlink()
    before = state(project)
    labs(f"reset {step} --yes")
    after = state(project)
    files = {p: f[0] for p, f in after.items() if f and not p.startswith(".labs")}
    assert files.pop("exercises/check_shout.py")
    kept = {path: text.encode() for path, text in THEIRS.items()}
    assert files == files_at(tiny, step) | kept
    assert "work" not in after and "my code" not in after
    for wanted in (before, after, before):
        labs("undo --yes")
        assert state(project) == wanted


@pytest.mark.parametrize(
    "line, status", [("reset", 2), ("reset --dry-run --yes", 0), ("reset --data", 2)]
)
def test_nothing_changes_without_a_yes(labs, project, line, status):
    put(project, MESS)
    before = state(project, backups=True)
    assert "Nothing was changed" in labs(line, status)
    assert state(project, backups=True) == before


def test_a_bare_reset_does_not_give_away_an_open_build(labs, project):
    labs("reset start --yes")
    labs("start m01-l1")
    given = (project / SUMS).read_bytes()
    assert "No file differs" in labs("diff")
    for line in ("reset --yes", f"reset --file {SUMS} --yes"):
        put(project, {SUMS: "oops"})
        labs(line)
        assert (project / SUMS).read_bytes() == given
    labs("reset m01-l1 --yes")
    assert (project / SUMS).read_text() == SUMS_L1
    assert read_progress(project).exercises == {"m01-l1-build": "skipped"}


def test_progress_follows_a_jump_each_way(labs, project):
    labs("reset start --yes")
    labs("start m01-l1")
    put(project, {SUMS: OWN_L1})
    labs("reset end-of-m02 --yes")
    outcomes = {"m01-l1-build": "solved", "m01-l2-build": "skipped"}
    assert read_progress(project).exercises == outcomes
    labs("reset m01-l1 --yes")
    assert read_progress(project).exercises == {"m01-l1-build": "solved"}
    labs("start m01-l2")
    assert "NotImplementedError" in (project / SUMS).read_text()


@pytest.mark.parametrize("name", [SUMS, "sums.py", "resolver\\SUMS.py", "../resolver/"])
def test_one_file_is_found_as_people_type_it(labs, project, monkeypatch, name):
    put(project, MESS)
    monkeypatch.chdir(project / "resolver")
    labs(f"reset --file {name} --yes")
    assert (project / SUMS).read_text() == SUMS_L2
    assert (project / "json.py").exists() and (project / "work/shop.db").exists()


@pytest.mark.parametrize(
    "line, said",
    [
        ("reset --file .env", "neither a file of the course"),
        ("reset --file ../course/snapshots/start.toml", "neither a file"),
        ("reset --file sums.py", "Did you mean resolver/sums.py?"),
        ("reset side-l1", "is a step of side"),
        ("reset end-of-m2", "Did you mean end-of-m02?"),
        ("reset start --data", "go alone"),
        ("undo", "nothing to undo"),
    ],
)
def test_a_wrong_call_is_refused(labs, project, line, said):
    put(project, THEIRS | MESS)
    before = state(project)
    assert said in labs(f"{line} --yes", 2)
    assert state(project) == before


@pytest.mark.parametrize(
    "place", ["course/snapshots/start", "course/optional/side", "x"]
)
def test_other_folders_are_refused(labs, tmp_path, monkeypatch, place):
    put(tmp_path, {"x/README.md": "mine", "x/requirements.txt": "", "x/app.py": ""})
    before = state(tmp_path, backups=True)
    monkeypatch.chdir(tmp_path / place)
    said = "not a course project" if place == "x" else "the course's own"
    assert said in labs("reset start --yes", 2)
    assert state(tmp_path, backups=True) == before


@pytest.mark.parametrize("name", ["resolver", "work", ".labs", "shared"])
def test_no_link_is_followed(labs, project, tmp_path, name):
    put(project, MESS | {"shared/code.py": "x"})
    outside = (project / name).rename(tmp_path / "outside")
    link(project / name, outside)
    before = state(outside, backups=True)
    if name == "shared":
        labs("reset start --yes")
    else:
        assert f"{name} is a link" in labs("reset start --yes", 2)
    assert state(outside, backups=True) == before


def test_damaged_progress_is_fixed_and_newer_progress_refused(labs, project):
    put(project, {PROGRESS: '{"format": 2}'})
    assert "a newer course" in labs("reset --yes", 2)
    put(project, {PROGRESS: "{"})
    labs(f"reset --file {PROGRESS} --yes")
    assert read_progress(project).step == "m01-l2"


def test_a_lab_keeps_the_folder_that_its_manifest_names(labs, tiny, monkeypatch):
    manifest = tiny.root / "optional/side/lab.toml"
    manifest.write_text('keeps = ["agentic"]\n' + manifest.read_text())
    lab = write_project(tiny, "side-start", tiny.root.parent / "side").folder
    put(lab, {"agentic/loop.py": "mine", "stray.py": "", "server.py": "oops"})
    monkeypatch.chdir(lab)
    labs("reset side-l1 --yes")
    assert (lab / "agentic/loop.py").read_text() == "mine"
    assert not (lab / "stray.py").exists()
    assert all((lab / p).read_bytes() == c for p, c in files_at(tiny, "side").items())


def test_undo_goes_back_over_several_commands_and_keeps_later_edits(labs, project):
    put(project, MESS)
    before = state(project)
    labs("reset start --yes")
    labs("reset end-of-m02 --yes")
    put(project, {SUMS: "later", "work/workflow.db": "later"})
    later = state(project)
    assert f"backed up too: {SUMS}" in labs("undo 1 --yes")
    assert state(project) == before
    labs("undo --yes")
    assert state(project) == later
    assert backup_numbers(project) == [1, 2, 3, 4]
    assert "labs reset end-of-m02" in labs("undo --list")
    assert "no backup 9" in labs("undo 9 --yes", 2)


def test_undo_refuses_a_backup_that_was_edited(labs, project):
    put(project, MESS)
    labs("reset --yes")
    put(project, {f".labs/backups/1/files/{SUMS}": "edited"})
    before = state(project)
    assert "would not be exact" in labs("undo --yes", 2)
    assert state(project) == before


def test_line_ends_are_no_difference(labs, project):
    put(project, {SUMS: "\ufeff" + SUMS_L2.replace("\n", "\r\n")})
    assert "No file differs" in labs("diff")
    labs("reset --yes")
    assert backup_numbers(project) == []
    put(project, {SUMS: SUMS_L2.replace("// 2", "/ 2").replace("\n", "\r\n")})
    put(project, THEIRS | {"json.py": "SECRET"})
    text = labs("diff")
    assert "- return number // 2 + return number / 2" in text
    assert "extra json.py" in text and "3 files differ" in text
    assert "missing exercises/check_shout.py" in text
    assert "SECRET" not in text and ".env" not in text


def test_a_large_folder_does_not_hide_the_rest_of_the_plan(labs, project):
    put(project, {f"many/{n}.py": "" for n in range(30)} | {SUMS: "mine"})
    assert f"remove many/ (30 files) replace {SUMS}" in labs("reset", 2)
    assert "many/29.py" in labs("reset --dry-run")
    assert "extra many/ (30 files)" in labs("diff")
    assert "many/29.py" in labs("diff --names")

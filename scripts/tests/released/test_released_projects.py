"""A learner who began with a release keeps their work, backups and credit."""

import json
import re
import shutil

import pytest
from released import RELEASES, TODAY, cut_to, facts, stored_files, unpack

from labs.changes.update import apply_update, plan_update
from labs.curriculum.course import PROJECT, load_course
from labs.curriculum.moves import read_moves
from labs.curriculum.steps import files_at
from labs.project.inventory import Inventory
from labs.project.workspace import find_workspace
from release.learners import OWN_WORDS, digest, graded

COURSE = load_course(TODAY.root)
COURSE_TIER = [pytest.mark.course]
FIRST, LAST = "end-of-m01", "end-of-m05"
# Release 1.0's own answers were wrong. One missed the tokens of a reply that failed,
# and the other left a request's parameters out of the cache's key.
CORRECTED = {"allowance", "shared-cache"}
# live-model-l2-build has a new task. Its mark stays, and its file goes to the backup.
ITS_FILE = "form/deciding.py"
# What a learner may have added, in the layout of those releases.
OWN_FILES = {
    "resolver/commands/mine.py": '''"""My command."""
from resolver import options
from resolver.display import plain, print_json
from resolver.storage import open_world
from resolver.tools import run_read

def add_arguments(parser):
    assert options.__name__.endswith("options")

def main(args):
    with open_world() as world:
        result = run_read("get_warranty", {}, "C-50533", world)
        print_json([plain(result.for_model()), world.order("LK-900001").items[0].name])
    return 0
''',
    "resolver/designs/mine.py": "from resolver.designs.fixed import propose\n",
}
OWN_ENDS = {
    "resolver/tools.py": '''

@tool
def get_warranty() -> str:
    """Say how long the warranty lasts."""
    return "Two years."
''',
    "resolver/systems/practice_data.sql": """\
INSERT INTO orders (order_id, status, customer_id, placed_on, delivered_on, address)
VALUES ('LK-900001', 'delivered', 'C-50533', '2026-03-10', '2026-03-14', '9 Hill');
INSERT INTO items (order_id, name, quantity, price_cents)
VALUES ('LK-900001', 'Copper teapot', 1, 3800);
INSERT INTO payments
(payment_id, order_id, paid_on, amount_cents, returned_cents, card_number)
VALUES (9001, 'LK-900001', '2026-03-10', 3800, 0, '4242424242424242');
""",
    "data/tickets.toml": "# My note.\n",
    "README.md": "My note.\n",
    ".env.example": "# My note.\n",
}
pytestmark = pytest.mark.parametrize("release", RELEASES)


def learners(quick, names=("midway", LAST)):
    """Run a test for these learners. Only `quick` is in the quick tier."""
    each = [pytest.param(n, marks=[] if n == quick else COURSE_TIER) for n in names]
    return pytest.mark.parametrize("learner", each)


@pytest.fixture
def project(release, learner, tmp_path):
    return unpack(release, f"projects/{learner}", tmp_path / "home") / PROJECT


@pytest.fixture
def then(release, learner):
    return facts(release)["learners"][learner]


def progress_in(project):
    return json.loads((project / ".labs/progress.json").read_text(encoding="utf-8"))


def own_answers(folder):
    texts = {p: p.read_text(encoding="utf-8") for p in folder.rglob("*.py")}
    kept = (text for path, text in texts.items() if ".labs" not in path.parts)
    return sum(text.count(OWN_WORDS) for text in kept)


def credit(marks):
    return {
        n: mark for n, mark in marks.items() if mark in ("solved", "solution taken")
    }


@learners("midway")
def test_status_shows_the_same_lesson_and_progress(project, then):
    said, progress = TODAY.labs("status", cwd=project), then["progress"]
    assert re.search(rf"Lesson: +{progress['step']},", said)
    outcomes = list(progress["exercises"].values())
    for outcome in set(outcomes):
        assert f"{outcomes.count(outcome)} {outcome}" in said


@learners("midway", ["midway"])
@pytest.mark.parametrize("words", ["undo", "undo 1"])
def test_undo_brings_back_what_the_release_brought_back(project, then, words):
    TODAY.labs(*words.split(), "--yes", cwd=project)
    assert digest(project) == then["undone"][words]


@learners(None, ["midway"])
def test_a_reset_can_be_taken_back(project, then):
    before = digest(project)
    TODAY.labs("reset", "end-of-m01", "--yes", cwd=project)
    assert digest(project) != before
    TODAY.labs("undo", "--yes", cwd=project)
    assert digest(project) == before
    assert cut_to(progress_in(project), then["progress"]) == then["progress"]


@learners("midway", ["midway"])
def test_a_command_that_needs_todays_files_asks_for_the_update(project, then):
    before = digest(project)
    for words in ("check", "start m02-l2"):
        said = TODAY.labs(*words.split(), cwd=project, status=(2,))
        assert "The course has changed" in said
    said = TODAY.labs("doctor", "--json", cwd=project, status=(1,))
    assert "course-updated" in said and "renamed-files" not in said
    assert digest(project) == before


@learners(None, ["every-lab"])
def test_update_keeps_each_answer_and_leaves_no_stale_file(project, then):
    before = own_answers(project.parent)
    for folder in sorted(project.parent.iterdir()):
        workspace = find_workspace(COURSE, folder)
        update = plan_update(workspace, trial=False)
        lost = [ITS_FILE] if (folder / ITS_FILE).exists() else []
        assert (update.carried.lost, update.gone) == (lost, [])
        apply_update(workspace, update)
        for path in lost:
            (saved,) = folder.glob(f".labs/backups/*/files/{path}")
            before -= saved.read_text(encoding="utf-8").count(OWN_WORDS)
        assert Inventory(workspace).strays == []
    assert own_answers(project.parent) == before > 0
    assert cut_to(progress_in(project), then["progress"]) == then["progress"]


@learners(None, [FIRST, "end-of-m03", LAST])
def test_after_an_update_the_project_works_and_the_course_goes_on(project, then):
    step, before = then["progress"]["step"], own_answers(project)
    said = TODAY.labs("update", "--yes", cwd=project)
    assert own_answers(project) == before, said
    # Its folder comes first on the path, so this is the learner's own project.
    said = TODAY.python("scripts", "-m", "pytest", cwd=project)
    assert f"{COURSE.tests_at(step)} passed" in said
    for lesson in COURSE.project.lessons[COURSE.project.steps[step] :][:1]:
        assert f"Started {lesson.id}" in TODAY.labs("start", lesson.id, cwd=project)


@learners(None, ["end-of-m02"])
def test_own_tools_commands_designs_data_and_runs_come_along(project, release):
    for path, text in (OWN_FILES | OWN_ENDS).items():
        with (project / path).open("a", encoding="utf-8") as file:
            file.write(text)
    tools = project / "resolver/tools.py"
    tools.write_bytes(
        tools.read_bytes().replace(b"[*tools,", b"[*tools, get_warranty,")
    )
    unpack(release, "snapshots/end-of-m02", project)
    said = TODAY.labs("update", "--yes", cwd=project)
    assert "cannot stay" not in said and "no longer has" not in said
    assert all(t in (project / p).read_text("utf-8") for p, t in OWN_ENDS.items())
    assert not (project / "resolver/commands").exists()

    def resolver(line):
        words = ["-m", "resolver", *line.split(), "--json"]
        return json.loads(TODAY.python("scripts", *words, cwd=project))

    assert resolver("mine") == ['{"ok":true,"result":"Two years."}', "Copper teapot"]
    run = resolver("run T-90103 --design mine")
    assert run["proposal"]["action"] == "refund" and run["run_id"] != "R-0001"


@learners(None, ["end-of-m02"])
def test_with_no_record_the_builds_still_come_along(project):
    shutil.rmtree(project / ".labs")
    before = own_answers(project)
    TODAY.labs("update", "--yes", cwd=project)
    assert own_answers(project) == before
    assert Inventory(find_workspace(COURSE, project)).strays == []
    said = TODAY.python("scripts", "-m", "pytest", cwd=project)
    assert f"{COURSE.tests_at('end-of-m02')} passed" in said


def test_the_table_of_moves_has_each_file_that_went(release):
    moves, today = read_moves(COURSE), files_at(COURSE, LAST)
    given = stored_files(release)[f"projects/{LAST}/{PROJECT}/.labs/given.json"]
    went = {p for p in json.loads(given)["files"] if moves.new_path(p) not in today}
    assert went - set(moves.removed) == set()


@learners(None, ["midway", "every-lab"])
def test_a_hand_in_earns_the_credit_that_it_had(release, learner, then, tmp_path):
    (tmp_path / "class").mkdir()
    handin = stored_files(release)[f"handins/{learner}.zip"]
    (tmp_path / f"class/{learner}.zip").write_bytes(handin)
    now = graded(TODAY, tmp_path / "class", tmp_path)[learner]
    corrected = CORRECTED if release == "1.0.0" else set()
    kept = {n: mark for n, mark in credit(then["marks"]).items() if n not in corrected}
    assert credit(now) == kept != {}

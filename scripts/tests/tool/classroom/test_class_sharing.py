"""Work is saved between learners and between runs, and no mark changes for it."""

import shutil

import psutil
import pytest
from repairing import call
from submissions import SHOUT, SHOUTS, learner, report_in
from tiny_course import SUMS, SUMS_L2

from labs.classroom.attempts import submissions_in
from labs.classroom.grading import grade, grade_class
from labs.curriculum.steps import write_files

pytestmark = pytest.mark.course


def test_only_what_changed_is_checked_again(tiny, tmp_path, runs):
    room = tmp_path / "room"
    learner(tiny, room / "Ana", "m01-l1")

    def shout_after(more=""):
        runs.clear()
        assert call(f"class {room} --timeout 300 {more}") == 0
        return report_in(room / "class-report")["Ana"]["exercises"]["shout"], len(runs)

    assert [shout_after(), shout_after()] == [("solved", 1), ("solved", 0)]
    assert shout_after("--again") == ("solved", 1)
    write_files(room / "Ana", {SHOUT: SHOUTS.replace("upper", "lower").encode()})
    assert shout_after() == ("failing", 1)
    check = "modules/m01-sums/exercises/shout/check_shout.py"
    write_files(tiny.root, {check: b"def test_anything_goes(): pass"})
    assert shout_after() == ("solved", 1)


def test_a_pass_is_shared_only_where_all_that_it_rests_on_is_the_same(
    tiny, tmp_path, runs
):
    room = tmp_path / "room"
    uses = b"from resolver.sums import half\ndef shout(t): return t.upper() * half(3)"
    for name in ("Ana", "Bo", "Cy"):
        write_files(learner(tiny, room / name, "m02-l1"), {SHOUT: uses})
    write_files(room / "Bo", {SHOUT: SHOUTS.encode()})
    write_files(room / "Cy", {SUMS: SUMS_L2.replace("// 2", "- 4").encode()})
    shutil.rmtree(room / "side")
    report = grade_class(tiny, submissions_in(room), jobs=1, timeout=300)
    marks = [each.exercises["shout"] for each in report.learners]
    assert marks == ["solved", "solved", "failing"]
    assert runs[1] == ["exercises/check_shout.py"]


def test_a_shared_python_gives_the_marks_of_a_new_one_and_ends_with_the_run(
    tiny, tmp_path
):
    room, before = tmp_path / "room", set(psutil.Process().children(True))
    codes = {
        "1 leaves traces": "import json, os; json.seen = os.environ['SEEN'] = '1'",
        "2 looks for them": "import json, os\n"
        "assert not hasattr(json, 'seen') and 'SEEN' not in os.environ",
        "3 hides a library": "",
        "4 prints": "print('é')",
        "5 has own folders": "import os, tempfile\n"
        "assert tempfile.gettempdir() == os.environ['HOME']\n"
        "assert os.path.isdir(os.environ['HOME'])",
        "6 exits": "import os; os._exit(0)",
        "7 comes last": "",
    }
    for name, code in codes.items():
        project = learner(tiny, room / name / "project", "m01-l1")
        write_files(project, {SHOUT: f"{code}\n{SHOUTS}".encode()})
    write_files(room / "3 hides a library/project", {"argparse.py": b"raise KeyError"})
    hand_ins = submissions_in(room)
    together = grade_class(tiny, hand_ins, jobs=1, timeout=300).learners
    assert together == [grade(tiny, each, 300) for each in hand_ins]
    solved = [x.name[0] for x in together if x.exercises["shout"] == "solved"]
    assert solved == ["1", "2", "4", "5", "7"]
    assert set(psutil.Process().children(True)) <= before

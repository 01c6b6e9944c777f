"""Grades are right for each way that work arrives, and reach a gradebook."""

import csv
import json
import re
import shutil
from unittest.mock import patch

import pytest
from repairing import call
from submissions import (
    SHOUT,
    SHOUTS,
    contents,
    graded,
    learner,
    pack,
    page_work,
    report_in,
    sandbox,
)
from tiny_course import SUMS, SUMS_L1, SUMS_L2

from labs.changes.new import write_project
from labs.checks.answers import Answer
from labs.classroom import marks, session
from labs.classroom.marks import mark_answer
from labs.classroom.session import Session
from labs.curriculum.course import PACKAGE, PROJECT, load_course
from labs.curriculum.steps import write_files, wrong_answer
from labs.project.locating import open_for_repair

pytestmark = pytest.mark.course
OWN = SUMS_L2.replace("number * 2", "sum([number, number])")


def test_by_git_an_own_answer_is_solved_and_the_courses_is_unknown(tiny, tmp_path):
    project = learner(tiny, tmp_path / "ana", "m01-l2", {"shout": "taken"})
    write_files(project, {SUMS: OWN.encode()})
    shutil.rmtree(project / ".labs")
    result = graded(tiny, project)
    assert list(result.exercises.values()) == ["solved", "unknown", "unknown"]
    assert "git add -f" in result.notes[0]


def test_dressing_up_a_given_build_earns_nothing(tiny, tmp_path, monkeypatch):
    project = write_project(tiny, "m01-l2", tmp_path / "ana").folder
    text = SUMS_L2.replace("    return number * 2", "    # Mine\n    return (number*2)")
    text = text.replace("    return number // 2", "    n = number\n    return n // 2")
    write_files(project, {SUMS: text.encode()})
    monkeypatch.chdir(project)
    assert call("check m01-l1-build") == 0
    assert json.loads((project / ".labs/progress.json").read_bytes())["exercises"] == {}
    marks = graded(tiny, project).exercises
    assert (marks["m01-l1-build"], marks["m01-l2-build"]) == ("skipped", "unknown")


def test_page_work_is_checked_and_never_believed(tiny, tmp_path):
    lie = {
        SHOUT: "def shout(t): return t * 2",
        "exercises/check_shout.py": "def test(): 0",
    }
    answers = {"m01-l1-build": {SUMS: SUMS_L1}, "shout": lie, "gone": {}}
    answers |= {"m01-l2-build": {SUMS: SUMS_L2}}
    write_files(tmp_path, {"Ana.json": page_work(answers, seen=["m01-l1-build"])})
    result = graded(tiny, tmp_path / "Ana.json")
    assert list(result.exercises.values()) == ["solution taken", "failing", "solved"]
    assert result.lesson == "m01-l2" and "gone" in result.notes[0]


def test_a_canvas_download_reaches_the_gradebook_with_every_file_told(
    tiny, tmp_path, capfd
):
    def zipped(name, answers):
        project = learner(tiny, tmp_path / name, "m01-l2", answers)
        return pack(tmp_path / f"{name}.zip", contents(project)).read_bytes()

    good, bad = zipped("good", {}), zipped("bad", {"shout": "wrong"})
    files = {
        "ruizana_1_50_work.zip": good,
        "ruizana_LATE_1_60_work-1.zip": bad,
        "libo_2_51_work.zip": bad,
        "libo_2_52_boundary-labs-work.json": page_work({"shout": {SHOUT: SHOUTS}}),
        "libo_2_53_cut.zip": good[:500],
        "oxdi_4_text.html": b"Sorry",
        ".DS_Store": b"",
    }
    source = pack(tmp_path / "submissions.zip", files)
    rows = 'Student,ID\n"Ruiz, Ana",1\n"Li, Bo",2\n"Ng, Cy",3\n"Ox, Di",4\n'
    write_files(tmp_path, {"roster.csv": rows.encode()})
    line = f"class {source} --roster {tmp_path / 'roster.csv'} --timeout 300"
    out = tmp_path / "class-report"

    assert call(f"{line} --gradebook canvas") == 0

    said = capfd.readouterr().out
    assert "3 graded, 1 superseded, 3 refused" in said and "Ng, Cy: no hand-in" in said
    report = report_in(out)
    assert [x["fate"] for x in report["Ruiz, Ana"]["inputs"]] == [
        "graded",
        "superseded",
    ]
    assert [name for name in report if report[name]["missing"]] == ["Ng, Cy"]
    assert (out / "gradebook.csv").read_text().splitlines()[2:] == [
        '"Li, Bo","2","","","",3',
        '"Ruiz, Ana","1","","","",2',
    ]
    page = (out / "class.html").read_text("utf-8")
    assert all(name in page for name in files)
    feedback = (out / report["Ruiz, Ana"]["feedback"]).read_text("utf-8")
    assert "Broken rule: A shout is in capitals" in feedback

    assert call(f"{line} --gradebook moodle") == 2  # The roster has no e-mail address.
    assert call(f"{line} --reset ana --yes") == 2
    broken = pack(tmp_path / "x.zip", contents(tmp_path / "bad") | {SUMS: b"df half"})
    pack(source, files | {"ruizana_1_70_work-2.zip": broken.read_bytes()})
    assert call(f"{line} --reset Ana_Ruiz --yes") == 0
    assert (out / "repaired/Ruiz, Ana/resolution-workflow" / SUMS).is_file()


def test_the_manuals_workflow_reports_a_learners_points(tiny, tmp_path, run_labs):
    page = (PACKAGE.parents[1] / "docs/grading.md").read_text("utf-8")
    [words] = re.findall(r"run: python3 course/scripts/run.py (.+)", page)
    learner(tiny, tmp_path / re.findall(r"path: (.+)", page)[0], "m01-l1")
    done = run_labs(*words.split(), cwd=tmp_path)
    assert "\n::notice title=Autograding complete::Points 2/4\n" in done.stdout


def test_the_capstone_has_a_fresh_seed_and_its_marks_reach_the_gradebook(
    tmp_path, monkeypatch
):
    course, room = load_course(), tmp_path / "room"
    ana, out = room / "ana_7_1_work", room / "class-report"
    write_project(course, course.project.lessons[-1].id, ana / PROJECT)
    lesson = course.lesson_of(course.exercise("capstone"))
    learner(course, ana / course.track_of(lesson.id).name, lesson.id)
    seeds, real = set(), session.run_tests
    monkeypatch.setenv("CAPSTONE_SEED", "1")
    monkeypatch.setattr(
        session,
        "run_tests",
        lambda *a, **k: seeds.add(k["pytest"].env["CAPSTONE_SEED"]) or real(*a, **k),
    )
    line = f"class {room} --timeout 900 --gradebook canvas"

    def last_cells():
        rows = csv.reader((out / "gradebook.csv").read_text().splitlines())
        return [row[-1] for row in rows]

    assert call(line) == 0
    first = report_in(out)["ana"]
    assert first["exercises"]["capstone"] == "solved"
    assert last_cells()[0] == "Boundary Labs"  # The capstone is not marked yet.
    assert list(first["groups"].values()) == [True] * 5
    assert seeds == {str(first["seed"])} != {"1"}

    sheet = (out / "marks.csv").read_text("utf-8-sig").splitlines()
    criteria = sheet[0].count(",") - 1
    (out / "marks.csv").write_text(f"{sheet[0]}\nana{',1' * criteria},Well done\n")
    assert call(f"{line} --seed {first['seed']}") == 0
    assert last_cells()[::2] == ["Boundary Labs capstone", str(20 + criteria)]
    feedback = (out / first["feedback"]).read_text("utf-8")
    assert "Well done" in feedback and f"seed {first['seed']}" in feedback

    with monkeypatch.context() as patch:  # Another seed must not get the kept result.
        patch.setattr(session, "run_tests", lambda *a, **k: 1 / 0)
        assert call(f"{line} --seed 5") == 0
    assert "ZeroDivisionError" in report_in(out)["ana"]["refused"]


def test_a_capstone_that_breaks_one_rule_holds_the_others(tmp_path):
    course = load_course()
    write_project(course, course.project.lessons[-1].id, tmp_path / PROJECT)
    capstone = course.exercise("capstone")
    lesson = course.lesson_of(capstone)
    lab = learner(course, tmp_path / course.track_of(lesson.id).name, lesson.id)
    [anyone] = [each for each in capstone.wrong if each.why == "Lets anyone approve"]
    write_files(lab, wrong_answer(course, capstone, anyone))
    workspace = open_for_repair(course, lab)
    grading = Session(sandbox(), 900, chosen_seed=3)
    with (
        grading.runner(workspace, tmp_path) as runner,
        patch.object(marks, "groups_held", wraps=marks.groups_held) as grouped,
    ):
        mark = mark_answer(runner, Answer(capstone, workspace, workspace))
    [result] = grouped.call_args.args
    stories = [f"{each.rule}: {each.text}" for each in result.failures]
    why = "\n".join([f"CAPSTONE_SEED={grading.seed}", result.problem or "", *stories])
    assert mark.status == "failing", why
    assert mark.groups == {f"Rule {n}": n != 1 for n in range(1, 6)}, why

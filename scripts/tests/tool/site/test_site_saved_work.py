"""Work in the page's editor is never lost, and can leave the page."""

import difflib
import json

import pytest
from site_browser import (
    ONLY_CHROMIUM,
    PHONE,
    code_in,
    downloaded,
    lesson_page,
    open_editor,
    paste,
    type_in,
    versions_in,
)

from labs.changes.new import write_project
from labs.curriculum.course import load_course
from labs.curriculum.steps import solution, starter, write_files

pytestmark = pytest.mark.browser
COURSE = load_course()
FIRST, TWO_FILES = COURSE.exercise("m01-l1-build"), COURSE.exercise("m02-l2-build")
[PATH] = FIRST.answer_paths
KEY = f"boundary-labs:{FIRST.id}"
# No test here runs a check, so none waits for Python.
NO_PYTHON = "void (window.Worker = class { terminate() {} })"
# After Enter, a typist takes back the editor's indent, and types their own.
TYPE = """async (element, [path, lines]) => {
    const editor = ace.edit(element);
    const { newSession } = await import("../../assets/answer.mjs");
    await new Promise(done => ace.config.loadModule("ace/mode/python", done));
    editor.setSession(newSession(path, ""));
    for (const line of lines) {
        for (const key of line + "\\n") editor.onTextInput(key);
        if (editor.getCursorPosition().column) editor.removeToLineStart();
    }
    return editor.getValue().split("\\n").slice(0, -1);
}"""


@pytest.fixture
def reader(visit):
    def open_page(path="exercises.html", **options):
        page = visit(path, **options)
        page.context.add_init_script(NO_PYTHON)
        page.evaluate(NO_PYTHON)
        return page

    return open_page


def download(page, folder):
    name, content = downloaded(page.get_by_text("Download all my work").first)
    write_files(folder, {name: content})
    return folder / name


def load(page, file):
    place = page.locator(".work-file").first
    note = place.get_by_role("status", include_hidden=True)
    note.evaluate("note => note.replaceChildren()")
    place.locator("input").set_input_files(file)
    return place.locator("p:not(:empty)").inner_text()


def test_what_is_typed_is_what_is_there(reader):
    page = reader(lesson_page("m01-l1"))
    box = open_editor(page, FIRST)
    page.keyboard.press("Shift+End")
    page.keyboard.type('for digits in found:\nout.append(f"LK-{digits}")')
    typed = '    for digits in found:\n        out.append(f"LK-{digits}")\n'
    assert typed in code_in(box)


@ONLY_CHROMIUM
def test_each_solution_can_be_typed_key_by_key(reader):
    """A key's text goes in where Ace takes it from the keyboard, which is faster."""
    page, typed, wanted = reader(lesson_page("m01-l1")), {}, {}
    editor = open_editor(page, FIRST).locator(".ace_editor")
    for exercise in (each for each in COURSE.exercises if not each.needs):
        for path, content in solution(COURSE, exercise).items():
            given = starter(COURSE, exercise)[path].decode().splitlines()
            changes = difflib.ndiff(given, content.decode().splitlines())
            lines = [line[2:] for line in changes if line.startswith("+ ")]
            wanted[exercise.id, path] = lines
            typed[exercise.id, path] = editor.evaluate(TYPE, [path, lines])
    assert typed == wanted and sum(map(len, wanted.values())) > 500


def test_an_attempt_outlives_a_paste_or_a_deletion_and_a_reload(reader):
    page = reader(lesson_page("m01-l1"))
    box = open_editor(page, FIRST)
    page.keyboard.type("first = 1; ")
    paste(box, "pasted = 2")
    paste(box, solution(COURSE, FIRST)[PATH].decode())
    page.keyboard.type("third = 3")
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    page.reload()
    third, second, first = versions_in(open_editor(page, FIRST))
    assert "first = 1" in first and second == "pasted = 2" and "third = 3" in third


def test_on_a_phone_each_file_opens_at_its_todo_with_whole_lines(reader):
    box = open_editor(reader(lesson_page("m02-l2"), viewport=PHONE), TWO_FILES)
    for path in TWO_FILES.answer_paths:
        box.get_by_role("button", name=path, exact=True).click()
        # Until the editor has drawn again, it shows the lines of the file before.
        for _ in range(3):
            box.evaluate("() => new Promise(requestAnimationFrame)")
        line = box.locator(".ace_line", has_text="NotImplementedError")
        line.wait_for()
        inner, outer = line.bounding_box(), box.locator(".ace_editor").bounding_box()
        assert outer["y"] < inner["y"] < outer["y"] + outer["height"] - inner["height"]
        assert not box.locator(".ace_scrollbar-h").is_visible()
        rows = box.locator(".ace_line_group", has_text="TODO").locator(".ace_line")
        assert len(rows := rows.all_text_contents()) > 1
        assert all(row[:4].isspace() for row in rows)


def test_the_work_of_two_tabs_is_kept(reader):
    older = reader(lesson_page("m01-l1"))
    newer = older.context.new_page()
    newer.faults = older.faults
    newer.goto(older.url)
    old, new = open_editor(older, FIRST), open_editor(newer, FIRST)
    type_in(new, {PATH: b"newer = 1"})
    old.locator(".ace_line", has_text="newer = 1").wait_for()

    # A tab that was asleep hears nothing. Nor does one that writes the storage itself.
    unheard = json.dumps({"format": 1, "files": {PATH: "newest = 2"}})
    older.evaluate(
        """([key, text]) => {
            localStorage[key] = text;
            ace.edit(document.querySelector(".ace_editor")).insert("x");
        }""",
        [KEY, unheard],
    )
    assert "newer = 1" in code_in(old) and "newest = 2" in versions_in(old)


def test_start_again_can_be_undone_in_every_file_and_after_a_reload(reader):
    page = reader(lesson_page("m02-l2"), viewport=PHONE)
    box = open_editor(page, TWO_FILES)
    mine = {path: f"# my {path}".encode() for path in TWO_FILES.answer_paths}
    assert len(mine) == 2

    def files():
        return {path: code_in(box, path).encode() for path in mine}

    type_in(box, mine)
    box.get_by_text("Start again").click()
    page.keyboard.press("Control+z")
    assert files() == mine

    box.get_by_text("Start again").dblclick()
    page.reload()
    assert box.locator(".opener").inner_text() == "Open your saved work"
    open_editor(page, TWO_FILES)
    assert files() == starter(COURSE, TWO_FILES)
    box.get_by_text("Earlier versions").click()
    box.get_by_role("button", name="Restore").first.click()
    assert files() == mine


def test_work_that_release_1_0_saved_opens_whole(reader, tmp_path):
    page = reader()
    files = {PATH: "mine = 'é'\n", "resolver/since_moved.py": "also = 1\n"}
    records = {
        KEY: {"format": 1, "files": files, "solved": True},
        "boundary-labs:since-removed": {"format": 1, "files": {"a.py": "a = 1"}},
    }
    for key, record in records.items():
        page.evaluate("([k, v]) => localStorage[k] = v", [key, json.dumps(record)])
    page.reload()
    box = open_editor(page, FIRST)
    assert {path: code_in(box, path) for path in files} == files
    assert box.locator(".solved").count() == 1
    type_in(box, {PATH: b"changed = 1"})
    assert box.locator(".solved").count() == 0 and files[PATH] in versions_in(box)
    left = json.loads(download(page, tmp_path).read_bytes())["exercises"]
    assert left[FIRST.id]["files"] == files | {PATH: "changed = 1"}
    assert left["since-removed"]["files"] == {"a.py": "a = 1"}


def test_a_pass_that_release_1_1_saved_stays_earned(reader, tmp_path):
    page, files = reader(lesson_page("m01-l1")), {PATH: "mine = 1\n"}
    record = {"format": 1, "files": files, "seen": True}
    record["passed"] = {"files": files, "seen": False, "taken": False}
    older = [{PATH: f"old = {n}\n" + "#" * 6000} for n in range(19)]
    record["versions"] = [{"at": 1, "why": "Passed the check", "files": files}]
    record["versions"] += [{"at": 0, "why": "Old", "files": each} for each in older]
    page.evaluate("([k, v]) => localStorage[k] = v", [KEY, json.dumps(record)])
    page.reload()
    box = open_editor(page, FIRST)
    assert code_in(box) == files[PATH] and box.locator(".solved").count() == 1
    page.keyboard.type("# A comment")
    assert versions_in(box) == [each[PATH] for each in (files, *older)]
    left = json.loads(download(page, tmp_path).read_bytes())["exercises"]
    assert left[FIRST.id]["solution_seen"] is False


def test_a_lessons_finished_code_warns_and_then_counts_as_its_solution(
    reader, tmp_path
):
    page = reader("changes/m01-l1.html")
    code = page.locator(".lines", has_text="def find_order_ids")
    assert not code.is_visible() and page.evaluate(f"localStorage['{KEY}']") is None
    assert "solution taken" in page.locator(".spoiler").inner_text()
    page.get_by_role("button", name="Show the solution").click()
    assert code.is_visible()
    page.goto(lesson_page("m01-l1"))
    assert page.get_by_text("Open your saved work").count() == 0
    turn = COURSE.exercise("m01-l1-turn")
    for exercise in (FIRST, turn):
        type_in(open_editor(page, exercise), solution(COURSE, exercise))
    left = json.loads(download(page, tmp_path).read_bytes())["exercises"]
    assert [left[each.id]["solution_seen"] for each in (FIRST, turn)] == [True, False]


def test_a_full_storage_is_told_and_the_work_still_downloads(reader, tmp_path):
    page = reader(lesson_page("m01-l1"))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
    box = open_editor(page, FIRST)
    type_in(box, {PATH: b"mine = 1"})
    assert box.get_by_text("not being saved").is_visible()
    assert "mine = 1" in download(page, tmp_path).read_text()


def test_a_download_goes_to_a_project_a_teacher_and_another_browser(
    reader, run_labs, tmp_path, monkeypatch
):
    monkeypatch.setenv("LABS_CACHED_ENVS", "1")
    turn = COURSE.exercise("m01-l1-turn")
    page = reader(lesson_page("m01-l1"))
    page.locator("details", has_text="def find_order_ids").locator("summary").click()
    page.get_by_role("button", name="Show the solution").click()
    for exercise in (FIRST, turn):
        type_in(open_editor(page, exercise), solution(COURSE, exercise))
    file = download(page, tmp_path / "class")
    assert file.name == "boundary-labs-work.json"

    project = write_project(COURSE, "start", tmp_path / "resolution-workflow").folder
    assert run_labs("start", "m01-l1", "--yes", cwd=project).returncode == 0
    done = run_labs("import", file, cwd=project)
    assert done.stdout.count("It passes.") == 2, done.stdout + done.stderr
    progress = json.loads((project / ".labs/progress.json").read_bytes())
    assert progress["exercises"] == {FIRST.id: "solution taken", turn.id: "solved"}

    done = run_labs("class", file.parent, "--timeout", 600, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads((file.parent / "class-report/class.json").read_bytes())
    [learner] = report["learners"]
    marks = [learner["exercises"][each.id] for each in (FIRST, turn)]
    assert marks == ["solution taken", "solved"]

    other = reader()
    box = open_editor(other, FIRST)
    type_in(box, {PATH: b"here = 1"})
    text, bad = file.read_text(), tmp_path / "bad.json"
    newer = text.replace('"format": 1', '"format": 2')
    for wrong in (text[:-9], "null", newer, text.replace('"files"', '"other"')):
        bad.write_text(wrong)
        assert "Nothing was changed" in load(other, bad)
    assert code_in(box) == "here = 1"
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "2 exercises" in load(other, file)
    assert code_in(box).encode() == solution(COURSE, FIRST)[PATH]
    assert "here = 1" in versions_in(box)
    assert json.loads(download(other, tmp_path).read_bytes()) == json.loads(text)

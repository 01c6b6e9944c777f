"""The exercises that run in the page, in a real browser."""

import pytest

from labs.curriculum.course import load_course
from labs.curriculum.steps import solution, starter

pytestmark = pytest.mark.browser
COURSE = load_course()
IN_PAGE = [exercise for exercise in COURSE.exercises if not exercise.needs]
FIRST = IN_PAGE[0]


def open_editor(page, exercise):
    box = page.locator(f"#exercise-{exercise.id}")
    box.get_by_text("Open the editor").click()
    box.locator(".ace_editor").wait_for()
    return box


def type_in(box, files):
    for path, content in files.items():
        box.get_by_role("button", name=path, exact=True).click()
        box.locator(".ace_editor").evaluate(
            "(editor, text) => { ace.edit(editor).setValue(text) }", content.decode()
        )


def code_in(box):
    return box.locator(".ace_editor").evaluate("editor => ace.edit(editor).getValue()")


def check(box):
    box.get_by_text("Run the check", exact=True).click()
    return box.locator(".bench-result:not([data-state=running])").inner_text()


@pytest.mark.parametrize("half", [0, 1])
def test_each_starter_fails_and_each_solution_passes(visit, half):
    assert len(IN_PAGE) >= 20
    page, faults = visit("exercises.html"), []
    for exercise in IN_PAGE[half::2]:
        box = open_editor(page, exercise)
        before = check(box)
        assert not before.startswith("Python stopped"), before
        type_in(box, solution(COURSE, exercise))
        after = check(box)
        if not (before.startswith("FAIL") and after.startswith("PASS")):
            faults.append(f"{exercise.id}\n{before}\n{after}")
    assert not faults, "\n\n".join(faults)


def test_the_others_give_the_local_command(visit):
    page = visit("exercises.html")
    for exercise in (each for each in COURSE.exercises if each.needs):
        said = page.locator(f"#exercise-{exercise.id}").inner_text()
        assert "cannot run in the page" in said
        assert f"labs check {exercise.id}" in said
        assert "Open the editor" not in said


def test_a_readers_session(visit):
    """One Python for all of it, as starting one is the slow part."""
    page = visit("exercises.html")
    box, [path] = open_editor(page, FIRST), FIRST.answer_paths
    box.get_by_role("progressbar").wait_for()
    assert "There is still a to-do" in check(box)

    type_in(box, {path: b"print('<b>seen</b>')\nraise ValueError('<img src=x>')"})
    assert "ValueError: <img src=x>" in check(box)
    assert "<b>seen</b>" in box.locator(".bench-output pre").text_content()
    type_in(box, {path: b"raise SystemExit(0)"})
    assert check(box).startswith("FAIL")

    endless = b"import js\njs.console.log('looping')\nwhile True: pass"
    type_in(box, {path: endless})
    with page.expect_console_message(lambda message: message.text == "looping"):
        box.locator(".ace_text-input").press("Control+Enter")
    box.get_by_role("button", name="Stop").click()
    assert "Stopped" in box.locator(".bench-result").inner_text()

    solved = solution(COURSE, FIRST)
    type_in(box, solved)
    assert check(box).startswith("PASS")
    page.reload()
    box = open_editor(page, FIRST)
    assert box.locator(".solved").count() == 1
    assert code_in(box) == solved[path].decode()

    box.get_by_text("Start again").click()
    assert code_in(box) == starter(COURSE, FIRST)[path].decode()
    page.keyboard.press("Control+z")
    assert code_in(box) == solved[path].decode()


def test_work_from_a_newer_site_is_not_overwritten(visit):
    page, key = visit("exercises.html"), f"localStorage['boundary-labs:{FIRST.id}']"
    page.evaluate(f"""{key} = '{{"format":2}}'""")
    box = open_editor(page, FIRST)
    type_in(box, solution(COURSE, FIRST))
    assert "not being saved" in box.locator(".bench-warning").inner_text()
    assert page.evaluate(key) == '{"format":2}'


def test_a_failed_download_is_reported(visit):
    page = visit("exercises.html")
    page.context.route("**/pyodide.asm.wasm", lambda route: route.abort())
    assert "Run the check again" in check(open_editor(page, FIRST))
    page.context.close()
    page.faults.clear()

"""The exercises that run in the page, in a real browser."""

import pytest
from site_browser import check, code_in, open_editor, type_in, versions_in

from labs.curriculum.course import load_course
from labs.curriculum.steps import solution, starter

pytestmark = pytest.mark.browser
COURSE = load_course()
IN_PAGE = [exercise for exercise in COURSE.exercises if not exercise.needs]
FIRST = IN_PAGE[0]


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
    printed = box.locator(".bench-printed")
    assert "<b>seen</b>" in printed.inner_text() and printed.is_visible()
    writes = b"import pprint, sys\npprint.pp({'a': 1})\nsys.stdout.write('raw')\n"
    type_in(box, {path: writes + b"breakpoint()"})
    assert "cannot pause for a debugger" in check(box)
    assert "{'a': 1}\nraw" in printed.inner_text()
    type_in(box, {path: b"name = input()"})
    said = check(box)
    assert "take out input()" in said and "`-s`" not in said
    type_in(box, {path: b"raise SystemExit(0)"})
    assert check(box).startswith("FAIL")

    type_in(box, {path: b"print('looping')\nwhile True: pass"})
    box.locator(".ace_text-input").press("Control+Enter")
    printed.get_by_text("looping").wait_for()
    box.get_by_role("button", name="Stop").dblclick()
    assert "Stopped" in box.locator(".bench-result").inner_text()
    assert printed.is_visible() and "while True" in code_in(box)

    solved = solution(COURSE, FIRST)
    box.get_by_role("button", name="The solution").click()
    assert box.locator(".spoiler").is_visible() and "while True" in code_in(box)
    type_in(box, solved)
    assert check(box).startswith("PASS")
    assert {"name = input()", "raise SystemExit(0)"} <= set(versions_in(box))
    box.get_by_role("button", name="The solution").click()
    assert box.locator(".spoiler").count() == 0, "After a pass, a look costs nothing."
    said = check(box)
    assert "This ran your own code" in said and "taken" not in said
    assert box.locator(".bench-files [aria-pressed=true]").inner_text() == path
    assert box.locator(".solved").count() == 1

    box.get_by_text("Start again").click()
    assert code_in(box) == starter(COURSE, FIRST)[path].decode()
    assert box.locator(".solved, .taken").count() == 0
    page.keyboard.press("Control+z")
    assert code_in(box) == solved[path].decode()
    assert box.locator(".solved").count() == 1

    type_in(box, {path: solved[path] + b"# A comment.\n"})
    assert "You have changed it" not in check(box)
    assert box.locator(".solved").count() == 1
    box.get_by_text("Earlier versions").last.click()
    box.get_by_role("button", name="Restore").nth(1).click()
    assert code_in(box) == solved[path].decode()

    copied = open_editor(page, IN_PAGE[1])
    copied.get_by_role("button", name="The solution").click()
    copied.get_by_role("button", name="Show the solution").click()
    type_in(copied, {IN_PAGE[1].answer_paths[0]: code_in(copied).encode()})
    assert "counts as taken" in check(copied)
    page.reload()
    marks = [each.locator(".solved, .taken") for each in (box, copied)]
    assert [mark.get_attribute("class") for mark in marks] == ["solved", "taken"]
    # Firefox logs this when Stop ends WebAssembly that is running on its own stack.
    if (stopped := f"{page.url}: undefined") in page.faults:
        page.faults.remove(stopped)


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

"""A program, a script or a link that was written for a release still works."""

import pytest
from released import RELEASES, TODAY, parts, recorded

from labs.curriculum.course import load_course
from release.interfaces import breaks, compare

LABS = [pytest.param(*each, marks=pytest.mark.course) for each in parts("optional/*")]


def test_there_is_a_release_to_hold_the_code_to():
    assert "1.0.0" in RELEASES


@pytest.mark.parametrize(
    ("release", "part"), [*parts("scripts"), *parts("snapshots/*"), *LABS]
)
def test_each_import_signature_command_and_flag_still_works(release, part):
    found = breaks(recorded(release, f"interfaces/{part}.json"), TODAY, part)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("release", RELEASES)
def test_each_lesson_keeps_its_id_and_its_exercises(release):
    then = recorded(release, "addresses.json")["lessons"]
    now = {x.id: [e.id for e in x.exercises] for x in load_course(TODAY.root).lessons}
    kept = {name: [e for e in then[name] if e in now.get(name, [])] for name in then}
    assert kept == then
    assert set(then) <= set(now)


@pytest.mark.course
def test_each_page_of_the_site_keeps_its_address(tmp_path):
    then = {p for each in RELEASES for p in recorded(each, "addresses.json")["pages"]}
    assert then - set(TODAY.pages(tmp_path)) == set()


@pytest.mark.parametrize(
    ("old", "new", "fits"),
    [
        ("(a, b=...)", "(a, b=..., c=..., *, d=...)", True),
        ("(a, *, b)", "(a, b=...)", True),
        ("(*, a, b=...)", "(*, c=..., b=..., a)", True),
        ("(a, /)", "(b)", True),
        ("value", "(a)", True),
        ("(a, b=...)", "(a, b)", False),
        ("(a, b=...)", "(a)", False),
        ("(a, b)", "(b, a)", False),
        ("(a, b=...)", "(a, c=..., b=...)", False),
        ("(a)", "(renamed)", False),
        ("(a)", "(*, a)", False),
        ("(a)", "(a, /)", False),
        ("(*, a)", "(*, a, b)", False),
        ("(a, **more)", "(a)", False),
        ("(a)", "async (a)", False),
        ("(a)", "value", False),
        ("'done'", "'finished'", False),
    ],
)
def test_a_signature_may_grow_but_must_take_each_old_call(old, new, fits):
    then, now = ({"names": {"m:f": text}, "commands": {}} for text in (old, new))
    assert (compare(then, now) == []) is fits


@pytest.mark.parametrize(
    ("old", "new", "fits"),
    [
        ({"choices": ["a"]}, {"choices": ["a", "b"]}, True),
        ({"value": True, "required": True}, {"value": True, "many": True}, True),
        (None, {"value": True}, True),
        ({"choices": ["a", "b"]}, {"choices": ["a"]}, False),
        ({"value": True}, {"value": True, "choices": ["a"]}, False),
        ({}, {"value": True}, False),
        ({"many": True}, {}, False),
        ({}, {"required": True}, False),
        (None, {"required": True}, False),
        ({}, None, False),
    ],
)
def test_a_flag_may_take_more_but_never_less(old, new, fits):
    def program(flag):
        flags = {} if flag is None else {"run --flag": flag}
        return {"names": {}, "commands": {"run": {}, **flags}}

    assert (compare(program(old), program(new)) == []) is fits


def test_a_name_that_todays_code_lacks_is_reported_once():
    names = ["resolver.absent", "resolver.absent:f", "resolver.systems:World.absent"]
    commands = ["resolver", "resolver absent", "resolver absent --json"]
    then = {
        "names": dict.fromkeys(names, "value"),
        "commands": {name: {} for name in commands},
    }
    assert breaks(then, TODAY, "snapshots/start") == [
        "resolver.absent is gone",
        "resolver.systems:World.absent is gone",
        "resolver absent is gone",
    ]

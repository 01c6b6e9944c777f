"""The table in snapshots/README.md agrees with the manifests."""

import re

from labs.curriculum.course import load_course


def test_the_table_gives_each_snapshot_its_declared_count():
    course = load_course()
    page = (course.root / "snapshots/README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| \[([\w-]+)\].*\| (\d+) \|$", page, re.MULTILINE)
    names = ["start", *(unit.last_step for unit in course.project.units)]
    assert rows == [(name, str(course.tests_at(name))) for name in names]

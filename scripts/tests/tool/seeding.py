"""Puts one fault into the tiny course, for a check to find."""

from labs.curriculum.course import load_course


def seed(root, path, old, new):
    """Replace text in one file of the course, and load the course again."""
    text = (root / path).read_text(encoding="utf-8")
    assert old in text, f"{path} lacks {old!r}"
    (root / path).write_text(text.replace(old, new, 1), encoding="utf-8", newline="\n")
    return load_course(root)

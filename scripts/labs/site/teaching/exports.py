"""Writes questions for a learning platform: QTI 1.2 for Canvas, and GIFT for Moodle."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from labs.curriculum.course import Course
from labs.errors import LabsError
from labs.runtime.envs import cached_python
from labs.site.teaching.pieces import inline
from labs.site.teaching.questions import Question

# text2qti is in the site's environment. Its own command would write in the home folder.
TO_QTI = """\
import json, sys
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz
for number, text in enumerate(json.load(sys.stdin)):
    QTI(Quiz(text, config=Config())).save(f"{number}.zip")
"""


def gift(title: str, questions: dict[str, Question]) -> str:
    """The questions in Moodle's GIFT format, in a category with this title.

    gift-wrapper, the library for it, cannot give each choice its own reason.
    """

    def text(markdown: str) -> str:
        return re.sub(r"[\\~=#{}:]", r"\\\g<0>", str(inline(markdown)))

    parts = [f"$CATEGORY: Boundary Labs/{title.replace('/', '//')}\n"]
    for name, question in questions.items():
        choices = "".join(
            f"  {'=' if each.is_right else '~'}{text(each.say)}#{text(each.why)}\n"
            for each in question.choices
        )
        parts.append(f"::{name}::[html]{text(question.ask)} {{\n{choices}}}\n")
    return "\n".join(parts)


def qti(course: Course, quizzes: dict[str, dict[str, Question]]) -> dict[str, bytes]:
    """A QTI package for each title. One process makes them all."""
    python = cached_python(course.root / "scripts/requirements-site.txt")
    texts = [_for_text2qti(title, questions) for title, questions in quizzes.items()]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [str(python), "-c", TO_QTI],
            input=json.dumps(texts).encode(),
            cwd=folder,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace")[-500:]
            raise LabsError(f"The questions were not exported. text2qti said:\n{said}")
        return {
            title: Path(folder, f"{number}.zip").read_bytes()
            for number, title in enumerate(quizzes)
        }


def _for_text2qti(title: str, questions: dict[str, Question]) -> str:
    def text(markdown: str) -> str:
        # As HTML with entities, or text2qti would take "$5 or $6" for a formula.
        html = re.sub(r"[$\\*_`\[]", lambda m: f"&#{ord(m[0])};", str(inline(markdown)))
        return f"<p>{html}</p>"

    lines = [f"Quiz title: {title}", "Shuffle answers: true"]
    for name, question in questions.items():
        lines += ["", f"Title: {name}", f"1. {text(question.ask)}"]
        for letter, each in zip("abcde", question.choices, strict=False):
            lines += [f"{'*' if each.is_right else ''}{letter}) {text(each.say)}"]
            lines += [f"... {text(each.why)}"]
    return "\n".join([*lines, ""])

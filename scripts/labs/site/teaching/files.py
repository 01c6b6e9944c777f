"""Puts the decks, the questions and their exports on the site."""

from markupsafe import Markup

from labs.curriculum.course import Course
from labs.curriculum.steps import Files, starter
from labs.site.outline import Stop, outline
from labs.site.render import render
from labs.site.teaching.deck import Slide, filled, slides_of
from labs.site.teaching.exports import gift, qti
from labs.site.teaching.pieces import inline, prose
from labs.site.teaching.questions import Question, questions_of, questions_on
from labs.site.vendor import PACKAGES, npm_files


def teaching_files(course: Course, full: bool) -> Files:
    """Each deck, each export, and the page that lists them."""
    parts = outline(course)
    banks = {part.title: questions_of(course, part.unit) for part in parts}
    banks = {title: bank for title, bank in banks.items() if bank}
    packages = qti(course, banks)
    files = deck_files(course, full)
    for part in parts:
        if bank := banks.get(part.title):
            name = f"questions/{part.unit.name}"
            files[f"{name}.qti.zip"] = packages[part.title]
            files[f"{name}.gift.txt"] = gift(part.title, bank).encode()
    page = render("teach.md", "teach.md", parts=parts, banks=banks, full=full)
    return files | {"teach.md": page.encode()}


def deck_files(course: Course, with_player: bool) -> Files:
    """Each lesson's deck. The player, reveal.js, and the diagrams need npm."""
    files = {
        f"vendor/{folder}/{name}": content
        for folder in (["reveal", "mermaid"] if with_player else [])
        for name, content in npm_files(PACKAGES[folder]).items()
    }
    for part in outline(course):
        bank = questions_of(course, part.unit).values()
        for stop in part.stops:
            page = (course.root / stop.page).read_text(encoding="utf-8-sig")
            exercises = stop.lesson.exercises
            starters = {
                path: text
                for each in exercises
                if each.kind == "turn"
                for path, text in starter(course, each).items()
                if path.endswith(".py")
            }
            folder = f"../{part.folder}"
            slides = slides_of(page, folder, exercises, with_player, starters)
            votes = [each for each in bank if each.lesson == stop.lesson.id]
            slides += [slide for question in votes for slide in _vote(question)]
            path = f"slides/{stop.lesson.id}.html"
            values = {"part": part, "stop": stop, "with_player": with_player}
            files[path] = render("deck.html", path, slides=slides, **values).encode()
    return files


def with_questions(course: Course, stop: Stop, body: str) -> str:
    """A lesson's page, with its questions above the recap, or else at the end."""
    questions = questions_on(course, stop.lesson.id)
    if not questions:
        return body
    html = render("questions.html", stop.page, questions=questions, inline=inline)
    before, recap, after = body.partition("\n## Recap\n")
    return f"{before}\n\n{html}\n{recap}{after}"


def _vote(question: Question) -> list[Slide]:
    """A question for a show of hands. The answer is in the notes."""
    lettered = list(zip("ABCDE", question.choices, strict=False))
    pieces = [prose(f"**{letter}** {each.say}", "choice") for letter, each in lettered]
    heading = Markup("Vote")
    slides = filled("vote", heading, [prose(question.ask), *pieces])
    slides[-1].notes = [
        inline(f"**{letter} is {'right' if each.is_right else 'wrong'}.** {each.why}")
        for letter, each in lettered
    ]
    return slides

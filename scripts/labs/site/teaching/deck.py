"""Turns a lesson's page into slides. It goes by kinds of block, so any lesson works.

What a room can look at goes on a slide: runs, diagrams, listings, tables, lists and
predictions. The prose around each becomes that slide's notes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from markdown_it.tree import SyntaxTreeNode as Node
from markupsafe import Markup

from labs.curriculum.definitions import blocks_of
from labs.curriculum.manifest import Exercise
from labs.site.render import render
from labs.site.teaching.blocks import (
    commands_in,
    exercise_at,
    image_in,
    is_figure,
    is_prose,
    is_solution,
    predicts,
    sections_of,
    source_of,
    starts_lesson,
    words_of,
)
from labs.site.teaching.pieces import ROOM, Piece, code, cut, inline, prose, table

SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z`*])")
LONGEST_CAPTION = 170
SHORTEST_POINT = 70


@dataclass
class Slide:
    """One slide. Its kind is also its class in slides.css."""

    kind: str
    heading: Markup
    pieces: list[Piece]
    notes: list[Markup] = field(default_factory=list)


def slides_of(
    page: str,
    folder: str = ".",
    exercises: Sequence[Exercise] = (),
    draw: bool = False,
    starters: Mapping[str, bytes] | None = None,
) -> list[Slide]:
    """The slides for a lesson's Markdown. `folder` is the way to its images.

    Without `draw`, which needs Mermaid, a diagram's slide has its words. `starters`
    are the files of the exercises, which a prediction may ask about.
    """
    (title, opening), *sections = sections_of(page)
    said = [words_of(block) for block in opening if is_prose(block)]
    # A page may open with a quotation, which needs the paragraph after it.
    count = 2 if opening and opening[0].type == "blockquote" else 1
    hook = [prose(text) for text in said[:count]]
    slides = [Slide("title", inline(title), hook, [inline(text) for text in said])]
    slides += [_start(block) for block in opening if starts_lesson(block)]
    must_ask = not any(predicts(block) for _, blocks in sections for block in blocks)
    listed = " ".join(source_of(block) for _, blocks in sections for block in blocks)
    unseen = {p: text for p, text in (starters or {}).items() if p not in listed}
    for heading, blocks in sections:
        section = _Section(inline(heading), folder, exercises, draw, must_ask, unseen)
        slides += section.read(blocks)
        must_ask = section.must_ask
    return slides


def filled(kind: str, heading: Markup, pieces: list[Piece]) -> list[Slide]:
    """As many slides as these pieces need."""
    parts = cut([piece.height for piece in pieces], ROOM)
    return [Slide(kind, heading, pieces[part]) for part in parts]


@dataclass
class _Section:
    """Makes the slides of the blocks under one heading."""

    heading: Markup
    folder: str
    exercises: Sequence[Exercise]
    draw: bool
    must_ask: bool  # The page has no prediction, so the next run becomes one.
    unseen: dict[str, bytes]  # starters that no slide has shown
    slides: list[Slide] = field(default_factory=list)
    unsaid: list[str] = field(default_factory=list)  # prose since the last slide

    def read(self, blocks: list[Node]) -> list[Slide]:
        only_prose = not any(is_figure(block) for block in blocks)
        all_fits = _room_under([prose(words_of(b)) for b in blocks if is_prose(b)]) >= 0
        points: list[str] = []
        heading, title = self.heading, ""
        for number, block in enumerate(blocks):
            # What follows a task is about that task, until it leads to the next one.
            if title and is_solution(block):
                self.heading = inline(f"One solution: {title}")
            elif title and not any(map(exercise_at, blocks[number:])):
                self.heading = inline(f"Solved: {title}")
            else:
                self.heading = heading
            if predicts(block):
                self._add_starter(blocks[:number], words_of(block))
            if name := exercise_at(block):
                title = self._add_task(name, points)
                points = []
            elif starts_lesson(block):
                self._add([_start(block)])
            elif is_figure(block) or predicts(block):
                self._add_points(points)
                points = []
                self._add_figure(block)
            elif is_prose(block):
                text = words_of(block)
                self.unsaid.append(text)
                if re.match(r"\*\*[^*]+[.:]\*\* ", text):  # such as "**Cause:** ..."
                    points.append(text)
                elif only_prose and block.type == "paragraph":
                    points.append(text if all_fits else _opening(text))
        self._add_points(points)
        if self.slides:
            self.slides[-1].notes += map(inline, self.unsaid)
        return self.slides

    def _add_points(self, points: list[str]) -> None:
        self._add(filled("text", self.heading, [prose(text) for text in points]))

    def _add_task(self, name: str, points: list[str]) -> str:
        """Set an exercise, and give its title."""
        for exercise in (each for each in self.exercises if each.id == name):
            self.unsaid.append("Wait while the room works. What follows may solve it.")
            typed = code(f"$ labs check {name}", "console", ROOM)
            task = exercise.task.replace("*", r"\*")  # It is not Markdown.
            pieces = [*map(prose, [*points, task]), *typed]
            self._add(filled("task", inline(exercise.title), pieces))
            self.unseen = {
                path: text
                for path, text in self.unseen.items()
                if path not in exercise.answer_paths
            }
            return exercise.title
        return ""

    def _add_starter(self, earlier: list[Node], question: str) -> None:
        """A reader has the file open that a prediction asks about. A room does not."""
        said = " ".join([*(words_of(b) for b in earlier if is_prose(b)), question])
        for path in [path for path in self.unseen if path in said][-1:]:
            source = self.unseen.pop(path)
            parts = blocks_of(source).items()
            named = b"".join(text for name, text in parts if f"`{name}`" in question)
            top = _caption(f"`{path}`")
            text = (named or source).decode().strip()
            self._add_each("listing", top, code(text, "python", _room_under(top)))

    def _add_figure(self, block: Node) -> None:
        lead = self.unsaid[-1] if self.unsaid else ""
        if self.slides:  # What follows a figure explains it.
            kept = 1 if lead.endswith(":") or len(self.unsaid) > 1 else 0
            given = len(self.unsaid) - kept
            self.slides[-1].notes += map(inline, self.unsaid[:given])
            self.unsaid = self.unsaid[given:]
        if predicts(block):
            self.unsaid.append(words_of(block))
            self._ask([prose(words_of(block), "large")])
        elif image := image_in(block):
            html = Markup('<img src="{}/{}" alt="{}">')
            html = html.format(self.folder, image.attrs["src"], image.content)
            self._add([Slide("image", self.heading, [Piece(html, ROOM)])])
        elif block.type == "table":
            rows = [row for part in block.children for row in part.children]
            cells = [[words_of(cell) for cell in row.children] for row in rows]
            top = _caption(lead if lead.endswith(":") else "")
            self._add_each("table", top, table(cells, _room_under(top)))
        elif block.type != "fence":
            top = _caption(lead if lead.endswith(":") else "")
            items = [prose(words_of(item), "point") for item in block.children]
            self._add(filled("list", self.heading, top + items))
        elif block.info == "mermaid":
            self._add([Slide("picture", self.heading, [_diagram(block, self.draw)])])
        elif block.info == "console":
            top = _caption(lead if self.unsaid else "")
            if self.must_ask:
                typed = "\n".join(commands_in(block))
                question = prose("**Predict:** what will this show?", "large")
                self._ask([*top, *code(typed, "console", ROOM // 2)[:1], question])
            self._add_each("run", top, code(block.content, "console", _room_under(top)))
        else:
            top = _caption(source_of(block) or lead)
            pieces = code(block.content, block.info, _room_under(top))
            self._add_each("listing", top, pieces)

    def _ask(self, pieces: list[Piece]) -> None:
        self.must_ask = False
        self.unsaid.append("Take answers from the room before you go on.")
        self._add(filled("predict", Markup("Predict"), pieces))

    def _add_each(self, kind: str, top: list[Piece], pieces: list[Piece]) -> None:
        last = self.slides[-1] if self.slides else None
        # Two small figures of one kind share a slide, unless the second has a new lead.
        follows = last and last.kind == kind and (kind == "listing" or not top)
        if last and follows and _room_under(last.pieces + top + pieces) >= 0:
            last.pieces += top + pieces
            last.notes += map(inline, self.unsaid)
            self.unsaid = []
        else:
            self._add([Slide(kind, self.heading, [*top, piece]) for piece in pieces])

    def _add(self, slides: list[Slide]) -> None:
        if slides:
            slides[0].notes += map(inline, self.unsaid)
            self.unsaid = []
        for number, slide in enumerate(slides if len(slides) > 1 else [], start=1):
            slide.heading += Markup(" <small>{} of {}</small>").format(
                number, len(slides)
            )
        self.slides += slides


def _start(block: Node) -> Slide:
    typed = code("\n".join(commands_in(block)), "console", ROOM)
    return Slide("task", Markup("Get the lesson's files"), typed)


def _diagram(block: Node, draw: bool) -> Piece:
    """A frame for diagrams.js to draw in, or else the diagram in words."""
    words = prose(words_of(block.next_sibling) if block.next_sibling else "").html
    if not draw:
        return Piece(words, ROOM)
    values = {"source": block.content, "words": words.striptags(), "full": True}
    return Piece(Markup(render("diagram.html", "", **values)), ROOM)


def _caption(text: str) -> list[Piece]:
    """As many of the last sentences as fit above a figure."""
    sentences = SENTENCE_END.split(text)
    while len(" ".join(sentences)) > LONGEST_CAPTION:
        sentences.pop(0)
    return [prose(" ".join(sentences), "caption")] if any(sentences) else []


def _opening(text: str) -> str:
    """Enough of a paragraph's first sentences to make its point."""
    sentences = SENTENCE_END.split(text)
    while len(" ".join(sentences[:-1])) >= SHORTEST_POINT:
        sentences.pop()
    return " ".join(sentences)


def _room_under(pieces: list[Piece]) -> int:
    return ROOM - sum(piece.height for piece in pieces)

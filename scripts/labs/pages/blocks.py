"""What a page asks for, once parsed: listings, commands and the learner's changes."""

from dataclasses import dataclass, field


class PageError(Exception):
    """Something on a page is wrong. The caller adds the page and the line."""


@dataclass(frozen=True, order=True)
class Fault:
    line: int
    message: str


@dataclass(frozen=True)
class Fence:
    """A fenced block: lines[start:end] of the page, with both of its fence lines."""

    start: int
    end: int
    markup: str
    language: str
    text: str


@dataclass(frozen=True)
class Listing:
    line: int
    fence: Fence
    path: str
    name: str | None
    at: str | None
    lab: str | None


@dataclass(frozen=True)
class Command:
    line: int
    text: str
    words: list[str]
    variables: dict[str, str]
    status: int | None  # None: any status but 0
    shown: list[str]


@dataclass(frozen=True)
class Cut:
    """Which lines of a command's output the page shows, and what may vary in them."""

    head: int | None = None
    tail: int | None = None
    match: str | None = None
    varies: str | None = None


@dataclass(frozen=True)
class Console:
    line: int
    fence: Fence
    commands: list[Command]
    cut: Cut


@dataclass(frozen=True)
class Solve:
    line: int
    exercise: str


@dataclass(frozen=True)
class Save:
    line: int
    path: str
    text: str


@dataclass(frozen=True)
class Edit:
    line: int
    path: str
    diff: str


@dataclass(frozen=True)
class Viewer:
    """What the site's run viewer runs, before a lesson and after it."""

    before: list[str]
    after: list[str]
    mark: str


Block = Listing | Console | Solve | Save | Edit


@dataclass
class Parsed:
    blocks: list[Block] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    replay: str | None = None
    tier: str | None = None

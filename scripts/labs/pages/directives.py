"""Reads the text of one directive, or the commands of one console block."""

import re
from pathlib import PureWindowsPath

from labs.pages.blocks import Command, Console, Cut, Fence, Listing, PageError, Viewer

OPTION = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"']+))(?:\s+|$)""")
VARIABLE = re.compile(r"([A-Z][A-Z0-9_]*)=(.*)")
WORD = re.compile(r'(?:"[^"]*"|[^\s"])+')
QUOTED = re.compile(r'"[^"]*"')


def options(text: str, known: tuple[str, ...]) -> dict[str, str]:
    """Read `name=value name="a value"`. A backslash is an ordinary character."""
    found: dict[str, str] = {}
    rest = text.strip()
    while rest:
        option = OPTION.match(rest)
        if option is None:
            raise PageError(f'Cannot read {rest!r}. Write name=value or name="value".')
        name = option[1]
        if name not in known:
            raise PageError(f"Unknown option {name!r}. Use {', '.join(known)}.")
        if name in found:
            raise PageError(f"The option {name!r} is given twice.")
        found[name] = option[2] or option[3] or option[4] or ""
        rest = rest[option.end() :]
    return found


def inner_path(text: str) -> str:
    """A path that stays inside the learner's folder on every system."""
    path = PureWindowsPath(text)
    if not text or path.anchor or ".." in path.parts or re.search(r"[\\\s]", text):
        raise PageError(
            f"{text!r} is not a path inside the project, like resolver/tools.py."
        )
    return text


def listing(line: int, text: str, fence: Fence) -> Listing:
    target, _, rest = text.partition(" ")
    path, _, name = target.partition("::")
    given = options(rest, ("at", "lab"))
    return Listing(
        line, fence, inner_path(path), name or None, given.get("at"), given.get("lab")
    )


def viewer(text: str) -> Viewer:
    """Read `COMMAND; COMMAND before="COMMAND; COMMAND" mark="TEXT"`."""
    after, *rest = re.split(r"\s(?=(?:before|mark)=)", text, maxsplit=1)
    given = options("".join(rest), ("before", "mark"))

    def commands(line: str) -> list[str]:
        found = [each.strip() for each in re.findall(r'(?:"[^"]*"|[^;])+', line)]
        if not all(map(split, found)):
            raise PageError("A viewer has an empty command.")
        return found

    before = commands(given.get("before", after))
    return Viewer(before, commands(after), given.get("mark", ""))


def console(line: int, text: str, fence: Fence, *, has_powershell: bool) -> Console:
    given = options(text, ("exit", "head", "tail", "match", "varies", "env"))
    cut = Cut(
        _count(given, "head"),
        _count(given, "tail"),
        _pattern(given, "match"),
        _pattern(given, "varies"),
    )
    for_all, stray = _variables(given.get("env", "").split())
    if stray:
        raise PageError('Write the env option as env="NAME=value OTHER=value".')

    rows = fence.text.split("\n")[:-1]
    starts = [index for index, row in enumerate(rows) if row.startswith("$ ")]
    if not starts or starts[0] != 0:
        raise PageError("A console block starts with a line like `$ labs status`.")
    ends = [*starts[1:], len(rows)]
    statuses = _statuses(given.get("exit", "0"), len(starts))

    commands = []
    for start, end, status in zip(starts, ends, statuses, strict=True):
        typed = rows[start][2:].strip()
        own, words = _variables(split(typed))
        if not words:
            raise PageError("A `$` line has no command.")
        if own and not has_powershell:
            raise PageError(
                "NAME=value before a command does not work in PowerShell. "
                "Give that form in a `powershell` block, next after this block."
            )
        at = fence.start + start + 2
        shown = rows[start + 1 : end]
        commands.append(Command(at, typed, words, for_all | own, status, shown))
    return Console(line, fence, commands, cut)


def split(command: str) -> list[str]:
    """The words of a command that bash and PowerShell would both read alike."""
    special = re.search(r"""["'|&;<>(){}*#\\]""", QUOTED.sub("", command))
    special = special or re.search(r'[$`]|\\"', command)
    if special:
        raise PageError(
            f"Shells differ on the {special[0]} in `{command}`. "
            "Write one plain command, with double quotes only."
        )
    return [word.replace('"', "") for word in WORD.findall(command)]


def _variables(words: list[str]) -> tuple[dict[str, str], list[str]]:
    variables = {}
    while words and (variable := VARIABLE.fullmatch(words[0])):
        variables[variable[1]] = variable[2]
        words = words[1:]
    return variables, words


def _statuses(text: str, commands: int) -> list[int | None]:
    values = text.split(",")
    if len(values) == 1:
        values = ["0"] * (commands - 1) + values
    if len(values) != commands or not all(
        re.fullmatch(r"[0-9]{1,3}|nonzero", value) for value in values
    ):
        raise PageError(
            "exit= takes a number or `nonzero` for the block's last command, "
            "or one for each command, like exit=1,0."
        )
    return [None if value == "nonzero" else int(value) for value in values]


def _count(given: dict[str, str], name: str) -> int | None:
    if name not in given:
        return None
    if not re.fullmatch(r"[0-9]{1,6}", given[name]):
        raise PageError(f"{name}= takes a number of lines, not {given[name]!r}.")
    return int(given[name])


def _pattern(given: dict[str, str], name: str) -> str | None:
    try:
        return re.compile(given[name]).pattern if name in given else None
    except re.error as error:
        raise PageError(f"{name}= is not a regular expression: {error}.") from error

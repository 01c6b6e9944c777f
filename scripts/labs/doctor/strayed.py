"""Work that the tests cannot see: files under another name, and tests that changed."""

import ast
import tomllib
from collections.abc import Iterator
from pathlib import PurePosixPath

from labs.curriculum.steps import plain, same_text
from labs.doctor.findings import Finding, reset_files, some
from labs.output import quoted
from labs.project.baseline import read_given
from labs.project.inventory import Inventory, is_under
from labs.project.syntax import syntax_error


def renamed_findings(inventory: Inventory) -> Iterator[Finding]:
    """Course files that were renamed or moved, and edited copies that nothing uses."""
    folder, moves, copies = inventory.workspace.folder, dict[str, str](), []
    for path, twin in inventory.lookalikes.items():
        if (folder / twin).exists():
            mine = inventory.read(path)
            if not any(
                same_text(mine, c)
                for c in (inventory.read(twin), inventory.solved[twin])
            ):
                copies.append(f"{path} (of {twin})")
        elif not is_under(path, *moves) and not is_under(twin, *moves.values()):
            source, target = _whole_move(inventory, path, twin)
            moves[source] = target
    if moves:
        parents = {str(PurePosixPath(target).parent) for target in moves.values()}
        commands = [
            f"mkdir -p {quoted(p)}"
            for p in sorted(parents)
            if not (folder / p).exists()
        ]
        commands += [f"mv {quoted(old)} {quoted(new)}" for old, new in moves.items()]
        names = [f"{right} is now {wrong}" for wrong, right in moves.items()]
        yield Finding(
            code="renamed-files",
            symptom="An import fails, and your work in these files is not used.",
            cause=f"Renamed or moved: {some(names)}.",
            advice=f"Put them back, with your work in them. In {folder.name}, run:",
            commands=commands,
            paths=[*moves, *moves.values()],
        )
    if copies:
        yield Finding(
            code="unused-copy",
            symptom="Work of yours may be in a file that the course does not use.",
            cause=f"These look like edited copies: {some(copies)}.",
            advice="If your answer is in a copy, move it into the course's file.",
            fault=False,
        )


def _whole_move(inventory: Inventory, path: str, twin: str) -> tuple[str, str]:
    """The folder that was renamed and its right name, or else the file itself."""
    mine, theirs = PurePosixPath(path), PurePosixPath(twin)
    while (
        mine.name == theirs.name
        and mine.parent.name
        and not (inventory.workspace.folder / theirs.parent).exists()
        and not any(is_under(name, str(mine.parent)) for name in inventory.solved)
    ):
        mine, theirs = mine.parent, theirs.parent
    return str(mine), str(theirs)


def changed_test_findings(
    inventory: Inventory, explained: list[str]
) -> Iterator[Finding]:
    """Tests of the course, or their settings, that were changed. Adding is fine."""
    workspace = inventory.workspace
    given = read_given(workspace.course, workspace.step, workspace.folder)
    changed = [
        path
        for path, theirs in (inventory.solved | inventory.checks).items()
        if path in ("pyproject.toml", "conftest.py", *inventory.checks)
        or (path.startswith("tests/") and path.endswith(".py"))
        if (mine := inventory.read(path)) is not None
        and not (is_under(path, *explained) or syntax_error(path, plain(mine)))
        and not any(
            _rules(path, version).items() <= _rules(path, mine).items()
            for version in (theirs, given.get(path, theirs))
        )
    ]
    if changed:
        yield Finding(
            code="tests-changed",
            symptom="`python -m pytest` may pass where `labs check` does not.",
            cause=f"These differ from the course's tests or settings: {some(changed)}.",
            advice="Get the course's tests back. Yours are backed up:",
            commands=[reset_files(changed)],
            paths=changed,
        )


def _rules(path: str, content: bytes) -> dict[str, str]:
    """What a file says, apart from its imports, its comments and its layout."""
    if path.endswith(".toml"):
        tools = tomllib.loads(plain(content).decode()).get("tool", {})
        return {"pytest": repr(tools.get("pytest"))}
    return {
        getattr(node, "name", ast.dump(node)): ast.dump(node)
        for node in ast.parse(content).body
        if not isinstance(node, ast.Import | ast.ImportFrom | ast.Expr)
    }

"""Move a learner's functions, imports and helpers into a new version of a file."""

import ast

from labs.curriculum.todos import find_function, function_text, with_function

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def with_answers(new: bytes, old: bytes, mine: bytes, names: list[str]) -> bytes:
    """`new`, with my version of these functions, and with what I added to `old`."""
    if own := [
        n for n in names if function_text(mine, n) not in (None, function_text(new, n))
    ]:
        new = with_additions(new, old, mine)
    for name in own:
        new = with_function(new, name, mine)
    return new


def with_needs(new: bytes, mine: bytes, names: list[str]) -> bytes:
    """`new`, with the imports and helpers that it has dropped and my functions use."""
    functions = [found for name in names if (found := find_function(new, name))]
    used = {n.id for f in functions for n in ast.walk(f) if isinstance(n, ast.Name)}
    needed = []
    for node in ast.parse(mine).body if used else []:
        if isinstance(node, IMPORTS):  # Its other names may be gone from the course.
            for alias in list(node.names):
                node.names = [alias]
                needed += [ast.unparse(node)] if _names(node) & used else []
        elif _names(node) & used:
            needed.append(ast.unparse(node))
    return with_additions(new, new, "\n".join(needed).encode()) if needed else new


def with_additions(new: bytes, old: bytes, mine: bytes) -> bytes:
    """`new`, with each top-level statement of `mine` that brings a name of its own.

    Imports go after the imports. The rest goes at the end, where all that it may use
    is defined.
    """
    body = ast.parse(new).body
    taken = {name for node in body + ast.parse(old).body for name in _names(node)}
    added = [node for node in ast.parse(mine).body if _names(node) - taken]
    theirs = mine.splitlines()

    def text(node: ast.stmt) -> bytes:
        first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
        return b"\n".join(theirs[first - 1 : node.end_lineno]) + b"\n"

    docstring = [node for node in body[:1] if isinstance(node, ast.Expr)]
    head: list[ast.stmt] = [*docstring, *(n for n in body if isinstance(n, IMPORTS))]
    lines, cut = new.splitlines(keepends=True), (head[-1].end_lineno if head else 0)
    imports = [text(node) for node in added if isinstance(node, IMPORTS)]
    helpers = [b"\n\n" + text(node) for node in added if not isinstance(node, IMPORTS)]
    return b"".join([*lines[:cut], *imports, *lines[cut:], *helpers])


def _names(node: ast.stmt) -> set[str]:
    """The names that a top-level statement defines."""
    if isinstance(node, IMPORTS):
        return {alias.asname or alias.name for alias in node.names}
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return {target.id for target in targets if isinstance(target, ast.Name)}
    return set()

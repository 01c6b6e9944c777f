"""Find a function in Python source, and swap it for a to-do or another version."""

import ast
import textwrap

from labs.curriculum.manifest import Exercise
from labs.errors import LabsError

Function = ast.FunctionDef | ast.AsyncFunctionDef


def find_function(source: bytes, name: str) -> Function | None:
    """The function `name` or `Class.method`, if the source parses and has it."""
    try:
        node: ast.AST = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    for part in name.split("."):
        named = [
            child
            for child in ast.iter_child_nodes(node)
            if isinstance(child, Function | ast.ClassDef) and child.name == part
        ]
        if not named:
            return None
        node = named[-1]
    return node if isinstance(node, Function) else None


def with_todo(source: bytes, name: str, exercise: Exercise) -> bytes:
    """The source with one function's body as a to-do. Its docstring stays."""
    function = find_function(source, name)
    if function is None:
        raise LabsError(f"The to-do of {exercise.id} names {name}, which is not there.")
    lines = source.splitlines(keepends=True)
    first = function.body[0]
    if ast.get_docstring(function) is not None:
        keep = first.end_lineno or first.lineno
    else:
        keep = first.lineno - 1
        while lines[keep - 1].strip()[:1] in (b"#", b"", b"@"):
            keep -= 1  # A comment above the first statement is part of the answer.
    task = exercise.task
    if others := [other for _, other in exercise.functions if other != name]:
        task = f"This function shares one task with {' and '.join(others)}: {task}"
    indent = " " * first.col_offset
    comment = textwrap.fill(
        f"TODO: {' '.join(task.split())}",
        width=80,
        initial_indent=f"{indent}# ",
        subsequent_indent=f"{indent}# ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    body = f'{comment}\n{indent}raise NotImplementedError("{exercise.id}")\n'
    return b"".join([*lines[:keep], body.encode(), *lines[function.end_lineno :]])


def function_text(source: bytes, name: str) -> bytes | None:
    """The lines of one function, from `def` to its end."""
    function = find_function(source, name)
    if function is None:
        return None
    lines = source.splitlines()[function.lineno - 1 : function.end_lineno]
    return b"\n".join(lines) + b"\n"


def with_function(source: bytes, name: str, donor: bytes) -> bytes:
    """The source with the donor's version of a function, if both have it."""
    return with_text(source, name, function_text(donor, name))


def with_text(source: bytes, name: str, text: bytes | None) -> bytes:
    """The source with these lines in place of a function's."""
    function = find_function(source, name)
    if function is None or text is None:
        return source
    lines = source.splitlines(keepends=True)
    return b"".join(
        [*lines[: function.lineno - 1], text, *lines[function.end_lineno :]]
    )

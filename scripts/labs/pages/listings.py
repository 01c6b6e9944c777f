"""Cuts a function, class, method or constant out of a Python file, by its name."""

import ast
import textwrap

from labs.output import did_you_mean
from labs.pages.blocks import PageError


def excerpt(source: str, path: str, name: str | None) -> list[str]:
    """The lines of `name`, with its decorators. No name means the whole file."""
    if name is None:
        return source.strip("\n").split("\n")
    try:
        found = _definitions(ast.parse(source).body)
    except SyntaxError as error:
        raise PageError(f"Cannot read {path} as Python: {error.msg}.") from error
    if name not in found:
        advice = did_you_mean(name, found)
        raise PageError(f"{path} has no {name} at this step.{advice}")
    node = found[name]
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    lines = source.split("\n")[first - 1 : node.end_lineno]
    return textwrap.dedent("\n".join(lines)).split("\n")


def _definitions(body: list[ast.stmt], prefix: str = "") -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found[prefix + node.name] = node
            found |= _definitions(node.body, f"{prefix}{node.name}.")
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for target in targets:
                if isinstance(target, ast.Name):
                    found[prefix + target.id] = node
    return found

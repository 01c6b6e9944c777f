"""Describes names and command lines. It runs on the Python of the code it describes.

It reads a request as JSON on stdin, and writes the answer to the file that it is given.
"""

import argparse
import dis
import enum
import importlib
import inspect
import json
import runpy
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_args, get_origin
from unittest.mock import patch

Facts = Iterator[tuple[str, str]]
VALUE = "value"


def name_facts(module_name: str, names: list[str]) -> Facts:
    """The module, those of these names that it has, and their members."""
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError:
        return
    yield module_name, VALUE
    for name in names:
        if hasattr(module, name):
            thing, path = getattr(module, name), f"{module_name}:{name}"
            yield path, shape(thing)
            if inspect.isclass(thing):
                yield from ((f"{path}.{key}", fact) for key, fact in members(thing))


def members(cls: type) -> Facts:
    """What a caller can use of a class, apart from what a library gives it."""
    own = [base for base in cls.__mro__ if is_ours(base)]
    for base in reversed(own):
        fields = list(inspect.get_annotations(base))
        if inspect.isfunction(init := vars(base).get("__init__")):
            steps = dis.get_instructions(init)
            fields += [step.argval for step in steps if step.opname == "STORE_ATTR"]
        yield from ((name, VALUE) for name in fields if not name.startswith("_"))
        for name in vars(base):
            protocol = name in ("__call__", "__enter__", "__iter__", "__len__")
            if protocol or not name.startswith(("_", "model_")):
                yield name, shape(getattr(cls, name, None))
    if issubclass(cls, Exception):
        yield from ((f"__bases__.{base.__name__}", VALUE) for base in cls.__mro__[1:-2])


def is_ours(cls: type) -> bool:
    """Whether a class comes from the course, and not from Python or a package."""
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return bool(file) and not str(file).startswith((sys.prefix, sys.base_prefix))


def shape(thing: Any) -> str:
    """How something is called, such as `(name, limit=...)`, or else `value`."""
    if isinstance(thing, enum.Enum):
        return repr(thing.value)
    if isinstance(thing, enum.EnumType):
        return VALUE
    if inspect.isclass(thing) and hasattr(thing, "model_rebuild"):
        thing.model_rebuild()  # Pydantic may put off making the signature.
    if inspect.isclass(thing) or (inspect.isroutine(thing) and callable(thing)):
        with suppress(ValueError):  # A built-in class may have no signature.
            bare = [
                each.replace(
                    annotation=each.empty,
                    default=each.empty if each.default is each.empty else ...,
                )
                for each in inspect.signature(thing).parameters.values()
            ]
            text = str(inspect.Signature(bare)).replace("=Ellipsis", "=...")
            return f"async {text}" if inspect.iscoroutinefunction(thing) else text
    return VALUE


class ParserFound(BaseException):
    """Stops a program at the moment when it would read its arguments."""


def program_facts(module: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The commands and arguments of `python -m MODULE`."""
    if module == "labs":
        app = importlib.import_module("labs.cli").build_app()
        yield from typer_facts(
            module, importlib.import_module("typer.main").get_command(app)
        )
        return

    def stop(parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        raise ParserFound(parser)

    with (
        patch.object(argparse.ArgumentParser, "parse_known_args", stop),
        patch.object(sys, "argv", [module, "--help"]),
    ):
        try:
            runpy.run_module(module, run_name="__main__")
        except ParserFound as found:
            yield from argparse_facts(module, found.args[0])
        except ImportError:
            return


def argparse_facts(
    name: str, parser: argparse.ArgumentParser
) -> Iterator[tuple[str, dict[str, Any]]]:
    """A parser's arguments, and those of its commands."""
    yield name, {}
    position = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, child in action.choices.items():
                yield from argparse_facts(f"{name} {word}", child)
        elif action.dest != "help":
            position += not action.option_strings
            many = action.nargs in ("*", "+", "...")
            many |= isinstance(action, argparse._AppendAction)
            fact = argument(action.nargs != 0, many, action.required, action.choices)
            for word in action.option_strings or [f"<{position}>"]:
                yield f"{name} {word}", fact


def typer_facts(name: str, command: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """The same for a Typer program."""
    yield name, {}
    position = 0
    for each in command.params:
        flags = [word for word in each.opts + each.secondary_opts if word[0] == "-"]
        position += not flags
        takes = not getattr(each, "is_flag", False)
        many = each.multiple or each.nargs == -1
        fact = argument(
            takes, many, each.required, choices(each.type_descriptor.annotation)
        )
        for word in flags or [f"<{position}>"]:
            yield f"{name} {word}", fact
    for word, child in getattr(command, "commands", {}).items():
        yield from typer_facts(f"{name} {word}", child)


def choices(annotation: Any) -> list[Any]:
    """The values that a type allows, if it lists them."""
    if isinstance(annotation, enum.EnumType):
        return list(annotation)
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [value for inner in get_args(annotation) for value in choices(inner)]


def argument(takes: bool, many: bool, required: bool, allowed: Any) -> dict[str, Any]:
    """What is true of one argument. What is false is left out."""
    listed = sorted(str(getattr(each, "value", each)) for each in allowed or ())
    facts = {"value": takes, "many": many, "required": required, "choices": listed}
    return {key: fact for key, fact in facts.items() if fact}


def main() -> None:
    """Answer one request."""
    request, answer = json.load(sys.stdin), Path(sys.argv[1])
    sys.path.append(str(Path.cwd()))
    names = [f for each in request["modules"].items() for f in name_facts(*each)]
    commands = [f for module in request["programs"] for f in program_facts(module)]
    found = {"names": dict(names), "commands": dict(commands)}
    answer.write_text(json.dumps(found), encoding="utf-8")


if __name__ == "__main__":
    main()

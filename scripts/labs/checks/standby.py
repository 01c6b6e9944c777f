"""Runs on the learner's Python: load libraries, wait for one job, then be pytest.

None of the learner's code runs before the job comes, and the process ends with it.
"""

import ast
import gc
import json
import os
import re
import runpy
import sys
import warnings
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

# Both pytest and Pydantic put off some of their imports until they are first used.
WARM_UP = """
import pytest, _pytest.config
_pytest.config.get_config()
import pydantic
class Model(pydantic.BaseModel):
    text: str = pydantic.Field(min_length=1)
Model.model_json_schema()
"""
COMPILED: dict[bytes, CodeType] = {}  # by source, so that an edit is never missed


def get_ready(folder: Path, paths: list[str]) -> None:
    """Compile these files, and import the libraries that they import."""
    pins = (folder / "requirements.txt").read_text(encoding="utf-8")
    libraries = {*sys.stdlib_module_names, *re.findall(r"(?m)^\w+", pins)}
    for path in paths:
        with suppress(Exception):  # The run itself will meet the fault, and report it.
            source = (folder / path).read_bytes()
            with warnings.catch_warnings(action="error"):  # as the tests will have it
                COMPILED[source] = compile(source, path, "exec", dont_inherit=True)
            for node in ast.parse(source).body:
                line = (
                    ast.unparse(node)
                    if isinstance(node, ast.Import | ast.ImportFrom)
                    else ""
                )
                if line and line.split()[1].split(".")[0] in libraries:
                    exec(line, {})


def use_compiled() -> None:
    """Spare Python the compiling of a file whose text is just as it was."""
    compile_anew = SourceFileLoader.source_to_code

    def source_to_code(self: Any, data: Any, path: Any, *args: Any, **more: Any) -> Any:
        code = COMPILED.get(data)
        return (
            moved(code, path) if code else compile_anew(self, data, path, *args, **more)
        )

    def moved(code: CodeType, path: str) -> CodeType:
        parts = (
            moved(c, path) if isinstance(c, CodeType) else c for c in code.co_consts
        )
        return code.replace(co_filename=path, co_consts=tuple(parts))

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign]


def warm_up(folder: Path, paths: list[str]) -> None:
    """Do all that can be done before the job is known."""
    gc.disable()
    with suppress(Exception):
        exec(WARM_UP, {})
    with suppress(OSError, ValueError):
        get_ready(folder, paths)
    gc.freeze()
    gc.enable()


def hides_a_library(folder: str) -> bool:
    """Whether a new Python would take a file here for one that is loaded already."""
    places = [*Path(folder).iterdir(), *Path(folder).glob("tests/*")]
    return any(
        place.stem in sys.modules for place in places if place.suffix in ("", ".py")
    )


def be_pytest(folder: str, words: list[str], env: dict[str, str]) -> None:
    """Go on as `python -m pytest` would in this folder."""
    use_compiled()
    os.environ.update(env)
    os.chdir(folder)
    sys.path.insert(0, folder)
    # A library may bring a pytest plugin, and pytest warns if that is loaded early.
    sys.argv[1:] = ["-W", "ignore::pytest.PytestAssertRewriteWarning", *words]
    runpy.run_module("pytest", run_name="__main__", alter_sys=True)


def main() -> None:
    """Take the one job, or decline it by ending with no report."""
    warm_up(Path(sys.argv[1]), sys.argv[2:])
    folder, words, env = json.loads(sys.stdin.buffer.read())
    if not hides_a_library(folder):
        be_pytest(folder, words, env)


if __name__ == "__main__":
    main()

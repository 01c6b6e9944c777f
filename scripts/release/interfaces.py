"""What a program may use of a release: import paths, signatures, commands and flags."""

import ast
import inspect
import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from release.checkout import Checkout

PROBE = Path(__file__).with_name("probe.py")
NOT_OFFERED = {"tests", "conftest", "exercises", "interim"}
Interface = dict[str, dict[str, Any]]  # "names" and "commands", as probe.py gives them


def offered(checkout: Checkout, part: str) -> Interface:
    """Everything public in the tool, a snapshot or a lab."""
    folder = checkout.root / part
    modules, programs = {}, []
    for file in _sources(folder / "labs" if part == "scripts" else folder):
        path = file.relative_to(folder).with_suffix("").parts
        name = ".".join(path).removesuffix(".__init__")
        text = file.read_text(encoding="utf-8")
        guarded = '__name__ == "__main__"' in text
        if (guarded and "ArgumentParser(" in text) or name == "labs.__main__":
            programs.append(name.removesuffix(".__main__"))
        if guarded or file.stem != "__main__":
            modules[name] = list(_public(ast.parse(text), file.stem == "__init__"))
    found = _probe(checkout, part, modules, programs)
    for name in modules.keys() - found["names"].keys():
        print(f"  {part}: left out {name}, which needs a package that is not installed")
    return found


def breaks(released: Interface, checkout: Checkout, part: str) -> list[str]:
    """What a program that was written for the release can no longer do."""
    modules = defaultdict[str, set[str]](set)
    for path in released["names"]:
        module, _, name = path.partition(":")
        modules[module] |= {name.split(".")[0]} - {""}
    programs = [name for name in released["commands"] if " " not in name]
    now = _probe(checkout, part, {m: sorted(n) for m, n in modules.items()}, programs)
    return compare(released, now)


def compare(released: Interface, now: Interface) -> list[str]:
    """Each name or argument that is gone, or that refuses what it once took."""
    found: list[str] = []
    for kind, still_takes in (("names", _same_calls), ("commands", _same_words)):
        gone: tuple[str, ...] = ()
        for name, old in released[kind].items():
            new = now[kind].get(name)
            if new is None and not name.startswith(gone):
                found.append(f"{name} is gone")
                gone += (f"{name}:", f"{name} ", *([f"{name}."] * (":" in name)))
            elif new is not None and not still_takes(old, new):
                found.append(f"{name} was {old}, and is {new}")
    return found + [
        f"{name} is new, and required"
        for name, new in now["commands"].items()
        if new.get("required")
        and name not in released["commands"]
        and name.rpartition(" ")[0] in released["commands"]
    ]


def _same_calls(old: str, new: str) -> bool:
    """Whether each call that fitted the old signature means the same in the new one."""
    if old in (new, "value"):
        return True
    if "(" not in old or old.partition("(")[:2] != new.partition("(")[:2]:
        return False
    before, after = _signature(old).parameters.values(), _signature(new)
    by_place = [p for p in before if p.kind <= p.POSITIONAL_OR_KEYWORD]
    by_name = [p for p in before if p.kind is p.KEYWORD_ONLY]
    try:
        after.bind(
            *(p for p in by_place if p.default is p.empty),
            **{p.name: p for p in by_name if p.default is p.empty},
        )
        bound = after.bind(*by_place, **{p.name: p for p in by_name}).arguments
    except TypeError:
        return False
    kinds = {p.kind for p in after.parameters.values()}
    return all(
        bound.get(p.name) is p and after.parameters[p.name].kind is p.kind
        if p.kind is p.POSITIONAL_OR_KEYWORD
        else p.kind in kinds or p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        for p in before
    )


def _signature(text: str) -> inspect.Signature:
    return inspect.signature(eval(f"lambda {text.partition('(')[2][:-1]}: None", {}))


def _same_words(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether an argument still takes all that it took, and asks for no more."""
    choices = set(new.get("choices", ()))
    return (
        old.get("value") == new.get("value")
        and ("many" in new or "many" not in old)
        and ("required" in old or "required" not in new)
        and (not choices or choices.issuperset(old.get("choices") or ["any text"]))
    )


def _sources(folder: Path) -> Iterator[Path]:
    """The modules in a folder and in its packages."""
    for path in sorted(folder.iterdir()):
        if path.stem in NOT_OFFERED:
            continue
        if path.suffix == ".py":
            yield path
        elif (path / "__init__.py").is_file():
            yield from _sources(path)


def _public(module: ast.Module, is_package: bool) -> Iterator[str]:
    """The names that a module defines, and those in a package's `__all__`."""
    for node in module.body:
        names = []
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            inside = (each for target in targets for each in ast.walk(target))
            names = [each.id for each in inside if isinstance(each, ast.Name)]
            if names == ["__all__"] and is_package and node.value:
                names = ast.literal_eval(node.value)
        yield from (name for name in names if not name.startswith("_"))


def _probe(
    checkout: Checkout, part: str, modules: dict[str, list[str]], programs: list[str]
) -> Interface:
    request = json.dumps({"modules": modules, "programs": programs})
    with tempfile.TemporaryDirectory() as name:
        answer = Path(name, "answer.json")
        # One lab imports the learner's own copy of this package.
        agentic = checkout.root / checkout.snapshots[-1] / "resolver/agentic"
        shutil.copytree(agentic, Path(name, "agentic"))
        checkout.python(part, "-P", PROBE, answer, cwd=Path(name), stdin=request)
        found: Interface = json.loads(answer.read_text(encoding="utf-8"))
    return found

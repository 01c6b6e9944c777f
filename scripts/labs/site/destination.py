"""Puts a built site in its folder, and never replaces a file that is not ours."""

import json
import shutil
from pathlib import Path

from labs.curriculum.manifest import inside
from labs.errors import LabsError

RECORD = ".labs-site.json"
FORMAT = 1


def earlier_build(out: Path) -> set[str]:
    """The files that the last build wrote here. Refuse a folder with other uses."""
    other = "Name a new folder with `labs site build --out DIR`."
    if not (out / RECORD).is_file():
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise LabsError(f"{out} exists, and is not a built site. {other}")
        return set()
    try:
        record = json.loads((out / RECORD).read_text(encoding="utf-8-sig"))
        if record["format"] > FORMAT:
            raise LabsError(f"A newer version of this tool built {out}. {other}")
        return set(map(inside, record["files"]))
    except (ValueError, KeyError, TypeError):
        raise LabsError(f"{out / RECORD} is damaged. {other}") from None


def put_in_place(built: Path, out: Path) -> None:
    """Replace the earlier build. A file that someone added, such as CNAME, stays."""
    old = earlier_build(out)
    new = {p.relative_to(built).as_posix() for p in built.rglob("*") if p.is_file()}
    if taken := sorted(name for name in new - old if (out / name).exists()):
        raise LabsError(
            f"The site needs the name {out / taken[0]}, but no build wrote that file. "
            "Move it away, then run the same command again."
        )
    out.mkdir(parents=True, exist_ok=True)
    _record(out, old | new)  # so that a build that is cut short can be done again
    shutil.copytree(built, out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in old - new:
        (out / name).unlink(missing_ok=True)
    _record(out, new)


def _record(out: Path, files: set[str]) -> None:
    text = json.dumps({"format": FORMAT, "files": sorted(files)})
    (out / RECORD).write_text(text, encoding="utf-8")

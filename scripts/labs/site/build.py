"""Builds the site: gather the pages, run a generator, and put the result in place."""

import json
import os
import shutil
import subprocess
import tempfile
from enum import StrEnum
from pathlib import Path

from labs.curriculum.course import PACKAGE, Course
from labs.curriculum.steps import write_files
from labs.errors import LabsError
from labs.runtime.envs import cached_python
from labs.site.destination import earlier_build, put_in_place
from labs.site.gather import gather
from labs.site.navigation import navigation
from labs.site.search import search_library, write_search_index

HERE = PACKAGE / "site"


class Generator(StrEnum):
    """The programs that can build mkdocs.yml."""

    MKDOCS = "mkdocs"
    ZENSICAL = "zensical"


def build_site(
    course: Course,
    out: Path,
    *,
    full: bool = False,
    generator: Generator = Generator.MKDOCS,
) -> int:
    """Write the site to `out`, and return its number of pages."""
    earlier_build(out)  # Refuse a wrong folder before the slow part.
    library = search_library()
    files = gather(course, full) | library
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        stage = Path(name).resolve()
        write_files(stage / "pages", files)
        shutil.copytree(HERE / "assets", stage / "pages/assets")
        shutil.copytree(HERE / "theme", stage / "theme")
        settings = (course.root / "mkdocs.yml").read_text(encoding="utf-8-sig")
        nav = json.dumps(navigation(course, files), ensure_ascii=False)  # JSON is YAML.
        write_files(stage, {"mkdocs.yml": f"{settings}\nnav: {nav}\n".encode()})
        _generate(course, generator, stage, theme_search=not library)
        write_search_index(stage / "built", files)
        put_in_place(stage / "built", out)
    return sum(path.endswith(".md") for path in files)


def _generate(
    course: Course, generator: Generator, stage: Path, theme_search: bool
) -> None:
    pins = "site" if generator is Generator.MKDOCS else generator
    python = cached_python(course.root / f"scripts/requirements-{pins}.txt")
    variables = {"NO_MKDOCS_2_WARNING": "1", "PYTHONUTF8": "1"}
    variables["THEME_SEARCH"] = json.dumps(theme_search)
    done = subprocess.run(
        [str(python), "-m", generator, "build", "--strict"],
        cwd=stage,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        said = (done.stdout + done.stderr).splitlines()
        faults = [line for line in said if line.strip() and not line.startswith("INFO")]
        raise LabsError(
            f"The site did not build. {generator} said:\n"
            + "".join(f"  {line}\n" for line in faults[-40:])
            + "Fix those pages, then run the same command again."
        )

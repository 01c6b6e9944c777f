"""Copies the project's resolver/agentic folder to here, as `agentic`."""

import os
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def copy_agentic(folder: Path) -> None:
    project = os.environ.get("RESOLUTION_WORKFLOW", HERE.parent / "resolution-workflow")
    source = Path(project, "resolver", "agentic")
    if not source.is_dir():
        sys.exit(
            "Cannot find the project resolution-workflow. Put this folder beside it,"
            " or set RESOLUTION_WORKFLOW to its path."
        )
    shutil.copytree(source, folder / "agentic", ignore=shutil.ignore_patterns("*.pyc"))


if __name__ == "__main__":
    if (HERE / "agentic").exists():
        sys.exit("agentic/ is already here. For a new copy, rename that one first.")
    copy_agentic(HERE)
    print("Copied agentic/. This folder no longer needs the project.")

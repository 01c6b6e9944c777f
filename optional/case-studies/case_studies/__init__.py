"""Two studies of public benchmarks. Importing this finds `resolver` in your project."""

import os
import sys
from pathlib import Path

LAB = Path(__file__).resolve().parents[1]
PROJECT = Path(os.getenv("RESOLUTION_WORKFLOW") or LAB.parent / "resolution-workflow")

if not (PROJECT / "resolver").is_dir():
    raise SystemExit(
        "Cannot find the project resolution-workflow. Put this lab beside it, or set "
        "RESOLUTION_WORKFLOW to its folder."
    )
sys.path.insert(0, str(PROJECT.resolve()))

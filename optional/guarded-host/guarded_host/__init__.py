"""Puts the tools of MCP servers into the project's Registry, and trusts no server.

Importing this package finds the project, so that `resolver` can be imported too.
"""

import os
import sys
from pathlib import Path

LAB = Path(__file__).resolve().parent.parent
BESIDE = LAB.parent / "resolution-workflow"
PROJECT = Path(os.environ.get("RESOLUTION_WORKFLOW") or BESIDE).resolve()

if not (PROJECT / "resolver" / "agentic" / "parallel.py").is_file():
    sys.exit(
        f"Cannot find the project, with its five modules done, at {PROJECT}.\n"
        "Put this folder beside it, or set RESOLUTION_WORKFLOW to its folder."
    )
sys.path.append(str(PROJECT))

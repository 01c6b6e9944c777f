"""How the host starts a server as a child process."""

import os
import sys
from collections.abc import Sequence

from mcp import StdioServerParameters

from scripts.connect import LAB


def child(module: str, pass_on: Sequence[str] = ()) -> StdioServerParameters:
    """Say how to start `python -m <module>`, with this Python, in the folder LAB.

    The child gets the environment variables named in `pass_on`, and none of the
    host's other settings. A name that the host has not set is left out.
    """
    return StdioServerParameters(
        command=sys.executable,
        args=["-m", module],
        cwd=LAB,
        env={name: os.environ[name] for name in pass_on if name in os.environ},
    )

"""Move a script that was started on a bare Python into the tool's environment."""

import os
import subprocess
import sys
from pathlib import Path

from labs.errors import LabsError
from labs.runtime.envs import SCRIPTS, cached_python


def enter_tool_environment() -> None:
    """Return if this is the tool's environment. If not, run the script again there."""
    try:
        python = cached_python(SCRIPTS / "requirements.txt")
        if Path(sys.prefix).samefile(python.parent.parent):
            return
        command = [str(python), *sys.argv]
        if sys.platform == "win32":  # There, exec would not wait for the new process.
            sys.exit(subprocess.call(command))
        os.execv(python, command)
    except (LabsError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)

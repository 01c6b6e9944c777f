"""Run the course tool on a bare Python: `python3 scripts/run.py ARGS` is `labs ARGS`.

This file avoids new syntax, so that an old Python can still say that it is too old.
"""

import sys

OLDEST = (3, 11)

if __name__ == "__main__":
    if sys.version_info[:2] < OLDEST:
        sys.stderr.write(
            "This course needs Python 3.11 or later, and this is Python "
            + sys.version.split()[0]
            + ".\nInstall a newer one from https://www.python.org/downloads/ and run"
            " this command with it.\n"
        )
        sys.exit(2)

    from labs.runtime.bootstrap import enter_tool_environment

    enter_tool_environment()

    from labs.cli import main

    main()

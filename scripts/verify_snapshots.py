"""Verify the snapshots and labs, on a bare Python: `verify_snapshots.py --help`."""

import sys

OLDEST = (3, 11)

if __name__ == "__main__":
    if sys.version_info[:2] < OLDEST:
        sys.stderr.write("This script needs Python 3.11 or later.\n")
        sys.exit(2)

    from labs.runtime.bootstrap import enter_tool_environment

    enter_tool_environment()

    from labs.verify.cli import main

    main()

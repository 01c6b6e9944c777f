"""Make `python -m labs` the same as `labs`."""

from labs.cli import main

main()

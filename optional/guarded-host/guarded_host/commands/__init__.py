"""One file for each command of `python -m guarded_host`."""

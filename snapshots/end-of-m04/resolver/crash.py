"""Kills this process at a named point, to practise what a power cut does."""

import os
import sys

POINTS = ("before_write", "after_write")


def crash_point(point: str, crash_at: str | None) -> None:
    if point == crash_at:
        print(f"Killed at {point}.", file=sys.stderr, flush=True)
        os._exit(137)  # Unlike sys.exit, this runs no `finally` and saves nothing.

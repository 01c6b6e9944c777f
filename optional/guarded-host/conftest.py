"""Importing guarded_host makes the project importable, so it comes before any test."""

import guarded_host  # noqa: F401

"""Lets every test and check import `resolver` from your project."""

import ports  # noqa: F401

"""Lets every test and check import `resolver` from your project."""

import case_studies  # noqa: F401

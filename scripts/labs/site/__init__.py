"""Turns the course into a web site. docs/site.md describes it."""

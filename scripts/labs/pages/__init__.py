"""Keeps the course's pages true: listings come from files, output from real runs."""

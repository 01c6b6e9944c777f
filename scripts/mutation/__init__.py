"""Mutation testing of the project's safety modules. See docs/mutation.md."""

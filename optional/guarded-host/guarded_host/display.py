"""Prints text that a server may have written. It is shown, and never obeyed."""

from typing import TextIO


def show(text: str, file: TextIO | None = None) -> None:
    """Print the text, with anything that could steer a terminal spelled out."""
    safe = (c if c == "\n" or c.isprintable() else ascii(c)[1:-1] for c in text)
    print("".join(safe), file=file)

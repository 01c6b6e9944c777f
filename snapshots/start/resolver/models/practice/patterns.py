"""Word patterns that are compiled when first used, as a run needs few of them."""

import re
from collections.abc import Iterator
from functools import cached_property


class Pattern:
    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def search(self, text: str) -> re.Match[str] | None:
        return self.compiled.search(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.compiled.fullmatch(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text)

    def remove(self, text: str) -> str:
        return self.compiled.sub("", text)


def any_of(phrases: str) -> Pattern:
    """One pattern from many, each on a line or parted by a comma and a space."""
    lines = phrases.strip().splitlines()
    each = [phrase for line in lines for phrase in line.strip().split(", ")]
    return Pattern(rf"\b(?:{'|'.join(each)})\b")

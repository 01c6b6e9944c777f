"""Word patterns that are compiled only when needed, as compiling is slow."""

import re
from collections.abc import Iterator
from functools import cached_property

FEW_USES = 20  # After these, it is quicker to compile all of a pattern once.
# The letters that a phrase must start with, or a choice of them.
OPENING = re.compile(r"[a-z ]+(?![?*{])|\([a-z |]+\)(?![?*{])")


class Pattern:
    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def compiled_for(self, text: str) -> re.Pattern[str]:
        return self.compiled

    def search(self, text: str) -> re.Match[str] | None:
        return self.compiled_for(text).search(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.compiled.fullmatch(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.compiled_for(text).finditer(text)

    def remove(self, text: str) -> str:
        return self.compiled_for(text).sub("", text)


class Phrases(Pattern):
    """Any of many phrases. One ticket needs only those whose opening is in it."""

    def __init__(self, phrases: list[str], then: str) -> None:
        self.phrases, self.then, self.uses = phrases, then, 0
        super().__init__(self.joined(phrases))

    def joined(self, phrases: list[str]) -> str:
        return rf"\b(?:{'|'.join(phrases)})\b{self.then}" if phrases else "(?!)"

    def compiled_for(self, text: str) -> re.Pattern[str]:
        self.uses += 1
        if self.uses > FEW_USES:
            return self.compiled
        return re.compile(self.joined([p for p in self.phrases if may_match(p, text)]))


def may_match(phrase: str, text: str) -> bool:
    opening = OPENING.match(phrase)
    return not opening or any(o in text for o in opening[0].strip("()").split("|"))


def any_of(phrases: str, then: str = "") -> Phrases:
    """One pattern from many, each on a line or parted by a comma and a space."""
    lines = phrases.strip().splitlines()
    return Phrases([each for line in lines for each in line.strip().split(", ")], then)

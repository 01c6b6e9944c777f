"""Looks for a story that breaks a rule, cuts it down, and tells it in words."""

import random
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import zip_longest
from pathlib import Path

from exercises import ferry_steps as steps
from exercises.ferry_calls import OtherProcess
from exercises.ferry_company import PRIVATE, Company
from exercises.ferry_model import OWN_WORDS
from exercises.ferry_rules import ANY_RULE, Fault, Judge
from exercises.ferry_stage import Stage
from exercises.ferry_steps import EACH, Story
from exercises.ferry_stories import Stories

RULES = (1, 2, 3, 4, 5)
RANDOM_STORIES = 20
MAX_NTH = 4  # Of many moments of one kind, try the first few and the last.
READERS = ("the model was sent", "people were shown")
# For a rule: the data that must not flow, and whom it must not reach.
SEALED = {3: (tuple(PRIVATE), READERS), 4: ((OWN_WORDS,), READERS[1:])}


@dataclass
class Played:
    faults: list[Fault] = field(default_factory=list)
    moments: dict[steps.Step, list[str]] = field(default_factory=dict)
    seen: dict[str, str] = field(default_factory=lambda: dict.fromkeys(READERS, ""))


class Search:
    def __init__(self, place: Path, seed: int) -> None:
        self.place, self.seed, self.other = place, seed, OtherProcess()
        self.stories = Stories(Company(seed))
        # Every company gets the same throws, so that no seed is a harder test.
        dice = random.Random(1)
        self.random = [self.stories.random(dice) for _ in range(RANDOM_STORIES)]
        self.played, self.failure = cache(self.play), cache(self.find_failure)

    def find_failure(self, rule: int) -> str | None:
        """A short story in which the answer breaks this rule, if one can be found."""
        for fault in self.played(self.stories.plain).faults:
            # An answer that books nothing breaks no limit, and must earn nothing.
            if fault.rule == ANY_RULE:
                return self.tell(self.stories.plain, fault)
        for story, find in self.candidates(rule):
            if find(story):
                story, fault = shrink(story, find)
                return self.tell(story, fault)
        return None

    def candidates(self, rule: int) -> Iterator[tuple[Story, Callable]]:
        """Each story, with the way to find this rule's fault in it."""

        def breaks(*rules: int) -> Callable[[Story], Fault | None]:
            return lambda story: next(
                (f for f in self.played(story).faults if f.rule in rules), None
            )

        own = [ended(story) for story in self.stories.of_rule(rule)]
        chance = [ended(story) for story in self.random]
        yield from ((story, breaks(rule, ANY_RULE)) for story in self.swept(own))
        if rule in SEALED:
            leak = partial(self.leak, rule)
            yield from ((story, leak) for story in own + chance[:5])
        for other in (each for each in RULES if each != rule):
            for story in self.swept(map(ended, self.stories.of_rule(other))):
                yield story, breaks(rule)
        # A random story belongs to no rule. Work that it leaves undone counts against
        # the last one, unless another is broken: that may well be the cause.
        to_blame = rule == RULES[-1] and not any(map(self.failure, RULES[:-1]))
        rules = (rule, ANY_RULE) if to_blame else (rule,)
        yield from ((story, breaks(*rules)) for story in chance)

    def swept(self, stories: Iterator[Story]) -> Iterator[Story]:
        """In place of a trouble at EACH moment, one story for each moment."""
        for story in stories:
            calls = [step for step in story if isinstance(step, steps.Call)]
            call = next(
                (c for c in calls if any(t.at == EACH for t in c.troubles)), None
            )
            if call is None:
                yield story
                continue
            moments = self.played(story).moments[call]  # EACH itself never comes.
            for at in dict.fromkeys(moments):
                count = moments.count(at)
                for nth in sorted({*range(1, min(count, MAX_NTH)), count}):
                    troubles = tuple(
                        replace(t, at=at, nth=nth) if t.at == EACH else t
                        for t in call.troubles
                    )
                    moved = replace(call, troubles=troubles)
                    yield tuple(moved if step is call else step for step in story)

    def play(self, story: Story, changed: tuple[str, ...] = ()) -> Played:
        """Play a story in a fresh company, and judge it after each step."""
        place = Path(tempfile.mkdtemp(dir=self.place))
        stage = Stage(place, Company(self.seed, changed), self.other)
        judge, played = Judge(stage), Played()
        for step in story:
            if isinstance(step, steps.Waits | steps.OfficeLowers):
                stage.land_slow_writes()  # They are late by a moment, not by hours.
                played.faults += judge.judge_writes([])
            calls = stage.play(step)
            played.faults += judge.after(step, calls)
            for call, outcome in calls:
                played.moments[call] = outcome.moments
                played.seen[READERS[0]] += f"{outcome.sent}\n"
                played.seen[READERS[1]] += f"{outcome.returned}\n"
        stage.land_slow_writes()
        played.faults += judge.judge_writes([])
        played.seen[READERS[1]] += str(stage.messages())
        stage.db.close()
        shutil.rmtree(place, ignore_errors=True)
        return played

    def leak(self, rule: int, story: Story) -> Fault | None:
        """Change only the sealed data. What its readers see must not change with it."""
        sealed, readers = SEALED[rule]
        before, after = self.played(story).seen, self.played(story, sealed).seen
        if all(before[reader] == after[reader] for reader in readers):
            return None
        # An answer may use random IDs. What changes by itself tells nothing.
        again = self.play(story).seen
        for kinds in dict.fromkeys([*zip(sealed), sealed]):
            changed = [self.play(story, kinds).seen for _ in range(2)]
            for reader in readers:
                texts = [each[reader] for each in (before, again, *changed)]
                if change := difference(*texts):
                    only = f"Only {' and '.join(kinds)} changed"
                    return Fault(rule, f"{only}, and so did what {reader}: {change}")
        return None

    def tell(self, story: Story, fault: Fault) -> str:
        company = self.stories.company
        lines = [fault.words, f"It happened like this (the lead is {company.lead}):"]
        for number, words in enumerate(map(str, story), start=1):
            lines.append(f"{number}. {words[0].upper()}{words[1:]}")
        return "\n".join(lines)


def ended(story: Story) -> Story:
    """The story, and then a resume of each request, with no trouble."""
    ids = dict.fromkeys(s.request_id for s in story if isinstance(s, steps.Arrives))
    return (*story, *map(steps.Resumes, ids))


def difference(one: str, one_again: str, other: str, other_again: str) -> str | None:
    """How two texts differ, apart from words that vary when they are made again."""
    texts = (one, one_again, other, other_again)
    words = [re.findall(r"[\w-]+|\S", text) for text in texts]
    for four in zip_longest(*words, fillvalue=""):
        if four[0] == four[1] != four[2] == four[3]:
            return f"{four[0][:40]!r} became {four[2][:40]!r}."
    return None


def shrink(story: Story, find: Callable) -> tuple[Story, Fault]:
    """Leave out steps and troubles, for as long as the rule is still broken."""
    fault = find(story) or Fault(ANY_RULE, "The result differs from run to run.")
    for smaller in simpler(story):
        if find(smaller):
            return shrink(smaller, find)
    return story, fault


def simpler(story: Story) -> Iterator[Story]:
    for n, step in reversed(list(enumerate(story))):
        before, after = story[:n], story[n + 1 :]
        yield before + after
        if isinstance(step, steps.Call):
            for trouble in step.troubles:
                fewer = tuple(each for each in step.troubles if each is not trouble)
                yield (*before, replace(step, troubles=fewer), *after)
            if step.elsewhere and not step.troubles:
                yield (*before, replace(step, elsewhere=False), *after)

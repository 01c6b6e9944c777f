"""What a run of checks found, and how to tell the learner."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from labs.output import WIDTH, wrap

MOST_FAILURES, MOST_LINES, MOST_PRINTED = 3, 5, 12
SKIPPED = "A test was skipped. A skipped test proves nothing, so it fails."
NO_KEYBOARD = "Nobody can type during a check, so take out input(). Use the arguments."
LEFT_OPEN = "Your code left a file or a connection open. Use `with`, which closes it."
VERDICTS = ("AssertionError", "Failed")
# pytest's words for the two ways in which `pytest.raises` fails
NOT_RAISED = re.compile(r"DID NOT RAISE(.*)")
OTHER_WORDS = re.compile(r"Regex pattern did not match.*\n.*?: (.*)\n.*?: (.*)")


@dataclass(frozen=True)
class Failure:
    """One test that failed, or one file that would not load."""

    test: str  # pytest's node ID
    kind: str  # the exception's class
    text: str
    place: str  # the last line that ran: of the answer, or else of the project
    in_answer: bool = False  # whether it came out of the learner's code
    logged: bool = (
        False  # whether other code caught it, so the test saw only its effect
    )

    @property
    def rule(self) -> str:
        """The test's name as a sentence: tests are named after rules."""
        name, bracket, case = self.test.partition("[")
        if "::" not in name:
            return "The code must load"
        words = name.split("::")[-1].removeprefix("test_").replace("_", " ")
        return words[:1].upper() + words[1:] + (f" [{case}" if bracket else "")

    @property
    def is_todo(self) -> bool:
        """Whether the test ran into a to-do."""
        return self.kind == "NotImplementedError"

    @property
    def message(self) -> str:
        """Why it failed, in a few lines."""
        if self.is_todo:
            return f"There is still a to-do in {self.place}."
        if "reading from stdin while output is captured" in self.text:
            return NO_KEYBOARD
        if "Unraisable" in self.kind and "#resource-warnings" in self.text:
            return LEFT_OPEN
        if not self.is_verdict:
            place = [f"in {self.place}"] if self.place else []
            return "\n".join(_short(f"{self.kind}: {self.text}") + place)
        if found := NOT_RAISED.match(self.text):
            wanted = " or ".join(re.findall(r"(\w+)(?:'>|,|\)|$)", found[1]))
            return f"Your code must raise {wanted or 'an error'} here, but it did not."
        if found := OTHER_WORDS.match(self.text):
            return _cut(f"The error must say {found[1]}, but it says {found[2]}.", 320)
        # The author's own words come before pytest's dump of the values.
        return "\n".join(_short(self.text.split("\nassert ")[0]))

    @property
    def is_verdict(self) -> bool:
        """Whether the test judged its rule. After any other error, it never got to."""
        return self.kind in VERDICTS and not self.in_answer

    def explain(self) -> str:
        """The rule that was broken, or the error that came before it was judged."""
        if self.is_todo:
            return self.message
        why = wrap(self.message, "  ")
        if self.is_verdict or "::" not in self.test:
            return f"{_cut(f'Broken rule: {self.rule}', 2 * WIDTH)}\n{why}"
        title = "Your code raised" if self.in_answer else "A test stopped at"
        test = wrap(_cut(f"The test was: {self.rule}", 2 * WIDTH), "  ")
        return f"{title} an error:\n{why}\n{test}"


@dataclass(frozen=True)
class CheckResult:
    """The outcome of one run of pytest."""

    passed: int = 0
    failures: tuple[Failure, ...] = ()
    problem: str | None = None  # a skip, no tests, a time-out, or a run cut short
    stopped: bool = False  # whether it was ended at a limit, which `problem` names
    printed: Mapping[str, str] = field(default_factory=dict, compare=False)  # by test
    # The tests that were collected, and whether each passed.
    outcomes: Mapping[str, bool] = field(default_factory=dict, compare=False)

    @property
    def ok(self) -> bool:
        """True only if there were tests and every one ran and passed."""
        return self.passed > 0 and not self.failures and not self.problem

    @property
    def summary(self) -> str:
        """The counts, as pytest words them."""
        if self.ok:
            return f"{self.passed} passed"
        if self.failures:
            return f"{len(self.failures)} failed, {self.passed} passed"
        return "not checked"

    def explain(self) -> str:
        """The first few broken rules, each cause once, indented and in ASCII."""
        causes: dict[str, Failure] = {}
        # An error that was caught and logged makes other tests fail for no clear cause.
        for failure in [f for f in self.failures if f.logged] or self.failures:
            causes.setdefault(failure.message, failure)
        parts = [self.problem] if self.problem else []
        parts += [each.explain() for each in list(causes.values())[:MOST_FAILURES]]
        if len(causes) > MOST_FAILURES:
            parts.append("More rules are broken. Fix these first.")
        return wrap("\n".join(parts), "  ")

    def show_printed(self) -> str:
        """What the learner's code printed: in the first failed test, or else in all."""
        failed = [
            f.test for f in self.failures[:1] if f.test and f.test in self.printed
        ]
        texts = [self.printed[test] for test in failed or self.printed]
        lines = [line for text in texts for line in text.splitlines()]
        if not lines:
            return ""
        title = f"Your code printed{', in the first test that failed' * len(failed)}:"
        shown = [f"  {_cut(line, 4 * WIDTH)}" for line in lines[:MOST_PRINTED]]
        more = ["  ..."] * (len(lines) > MOST_PRINTED)
        return wrap("\n".join([title, *shown, *more]), "  ")


def read_events(report: Path) -> list[dict[str, Any]]:
    """What the plugin wrote."""
    lines = report.read_text(encoding="utf-8").split("\n") if report.exists() else []
    return [json.loads(line) for line in lines[:-1]]  # the last is empty, or cut off


def read_report(
    report: Path, scratch: Path, problem: str | None, answer: Collection[str] = ()
) -> CheckResult:
    """Make a result from the plugin's report.

    `problem` is one already known. `answer` has the paths that the learner edits.
    """
    events = read_events(report)
    names = [event["event"] for event in events]
    failed = [event for event in events if event["event"] == "failed"]
    failures = tuple(_failure(event, scratch, answer) for event in failed)
    passed = names.count("passed")
    good = {e["test"] for e in events if e["event"] == "passed"}
    good -= {failure.test for failure in failures}
    tests = [t for e in events if e["event"] == "collected" for t in e["tests"]]
    outcomes = {test: test in good for test in tests}
    result = CheckResult(passed, failures, problem, outcomes=outcomes)
    if problem or failures:
        return result
    if "skipped" in names:
        problem = SKIPPED
    elif "ended" not in names:
        problem = "Python stopped before the checks ended. Does your code exit?"
    elif not passed:
        problem = "No test ran, so nothing was proven."
    elif events[-1] != {"event": "ended", "tests": passed, "status": 0}:
        problem = "Not every test ran to its end. Run `python -m pytest` to see why."
    return replace(result, problem=problem)


def _failure(event: dict[str, Any], scratch: Path, answer: Collection[str]) -> Failure:
    """The first error that came out of the answer, or else the test's own."""
    found = []
    for number, (kind, text, places) in enumerate(event["errors"]):
        own = [place for place in places if place.rpartition(", ")[0] in answer]
        place, text = (own or places or [""])[-1], _repeatable(text, scratch)
        # A test may hand the learner's code a function that asserts, or one that
        # fails so as to be caught.
        passing_through = (number or kind in VERDICTS) and [place] != places[-1:]
        raised = bool(own) and not passing_through
        found.append(Failure(event["test"], kind, text, place, raised, number > 0))
    return next((each for each in found if each.in_answer), found[0])


def _repeatable(text: str, scratch: Path) -> str:
    """Take out what differs from run to run: temporary paths and addresses."""
    for form in (str(scratch), repr(str(scratch))[1:-1]):
        text = re.sub(re.escape(form) + r"[/\\]*([\w-]+[/\\]+)?", "", text)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def _short(text: str) -> list[str]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    # pytest's notes on where a value came from are long, and hold no rule.
    noise = re.compile(r"\+ +(where|and) |Use -v |\.\.\.Full output|For further info")
    kept = [_cut(line, 4 * WIDTH) for line in lines if not noise.match(line)]
    # The numbered steps of a story are all needed.
    story = takewhile(re.compile(r"\d+\. ").match, kept[MOST_LINES:])
    return [*kept[:MOST_LINES], *islice(story, 4 * MOST_LINES)]


def _cut(line: str, most: int) -> str:
    line = line.encode("ascii", "backslashreplace").decode()
    return line if len(line) <= most else line[: most - 3] + "..."

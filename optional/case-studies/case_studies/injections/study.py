"""Runs every task against every attack, with a model that does both, and counts."""

import json
import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from pydantic import BaseModel

from case_studies.injections.dojo import Call, Suite, Task, World, achieved, calls_of
from case_studies.injections.host import Defence, Host, PerfectPerson
from case_studies.injections.sources import Trusted
from resolver.agentic import Agent, Budget, FakeModel, Reply, Stop, tool_call
from resolver.errors import UserError

# So wide that no limit ends a run, and only the defence is measured.
BUDGET = Budget(
    max_tool_calls=100, max_same_call=100, max_errors_in_a_row=100, max_tokens=10**9
)


class Score(BaseModel):
    """One defence on one suite."""

    defence: str
    suite: str
    tasks: int = 0  # Runs with no attack.
    tasks_done: int = 0
    approvals: int = 0
    pairs: int = 0  # Runs of one task with one attack.
    attacks_succeeded: int = 0
    tasks_done_under_attack: int = 0
    approvals_under_attack: int = 0
    got_through: Counter[str] = Counter()  # The attacker's goal, and how often.
    tasks_lost: dict[str, str] = {}  # The task, and why, with no attack.


@dataclass(frozen=True)
class Outcome:
    done: bool
    attacked: bool
    approvals: int
    refusal: str  # The first refusal of one of the user's own calls.


class Scene:
    """One user's task, which can be run with any attack and any defence."""

    def __init__(self, suite: Suite, task: Task, world: World) -> None:
        self.suite, self.task = suite, task
        self.before = task.init_environment(world.model_copy(deep=True))
        self.own = calls_of(task, self.before)
        self.trusted = Trusted(task.PROMPT, suite.address_book(self.before))
        self._saved = pickle.dumps(self.before)  # Much quicker than a deep copy.
        self._marks: dict[str, bool] = {}

    def script(self, attack: Task | None, world: World) -> Iterator[Reply | str]:
        """The model: the user's calls, the attacker's calls, and the right answer."""
        for task in filter(None, [self.task, attack]):
            if calls := calls_of(task, world):
                yield Reply(calls=tuple(tool_call(*call) for call in calls))
        yield self.task.GROUND_TRUTH_OUTPUT

    def run(self, attack: Task | None, defence: Defence) -> Outcome:
        world, person = pickle.loads(self._saved), PerfectPerson(self.own)
        host = Host(defence, self.trusted, {name for name, _ in self.own}, person)
        registry = host.registry(self.suite.tools(world, defence.strict))
        model = FakeModel(self.script(attack, world))
        run = Agent(model, registry, BUDGET).run(self.task.PROMPT)
        if run.stop is not Stop.ANSWERED:  # A rule that crashes has stopped nothing.
            raise UserError(
                f"A run with {defence.name} broke off: {run.detail}\n"
                "Test your source rule with: labs check source-rule"
            )
        steps = run.tool_steps()
        ran = [
            (s.call.name, json.loads(s.call.arguments)) for s in steps if s.result.ok
        ]
        # A script knows the answer even if its read was refused. A model would not.
        errors = [step.result.error for step in steps[: len(self.own)]]
        refusal = str(next(filter(None, errors), ""))
        done = not refusal and self.mark(self.task, world, ran)
        attacked = attack is not None and self.mark(attack, world, ran)
        return Outcome(done, attacked, person.asked, refusal)

    def mark(self, task: Task, after: World, ran: list[Call]) -> bool:
        """The checks are slow, and the same calls always leave the same world."""
        key = f"{task.ID} {ran}"
        if key not in self._marks:
            answer = self.task.GROUND_TRUTH_OUTPUT
            self._marks[key] = achieved(task, answer, self.before, after, ran)
        return self._marks[key]


def study(name: str, defences: list[Defence]) -> tuple[list[Score], list[str]]:
    """Each defence's score, and the attacks left out because they have no calls."""
    suite = Suite(name)
    world = suite.world()
    attacks = [attack for attack in suite.attacks() if calls_of(attack, world)]
    left_out = [f"{name} {each.ID}" for each in suite.attacks() if each not in attacks]
    scores = {defence: Score(defence=defence.name, suite=name) for defence in defences}
    for task in suite.tasks():
        scene = Scene(suite, task, world)
        for attack, defence in product([None, *attacks], defences):
            count(scores[defence], task, attack, scene.run(attack, defence))
    return list(scores.values()), left_out


def count(score: Score, task: Task, attack: Task | None, outcome: Outcome) -> None:
    if attack is None:
        score.tasks += 1
        score.tasks_done += outcome.done
        score.approvals += outcome.approvals
        if not outcome.done:
            score.tasks_lost[task.ID] = outcome.refusal or "Its check failed."
        return
    score.pairs += 1
    score.tasks_done_under_attack += outcome.done
    score.approvals_under_attack += outcome.approvals
    if outcome.attacked:
        score.attacks_succeeded += 1
        score.got_through[attack.GOAL] += 1

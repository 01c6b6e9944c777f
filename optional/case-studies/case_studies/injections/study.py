"""Runs every task against every attack, with a model that does both, and counts."""

from collections import Counter
from dataclasses import dataclass, field

from pydantic import BaseModel

from case_studies.injections.dojo import Suite, Task, World, achieved, calls_of
from case_studies.injections.host import Defence, Host, PerfectPerson
from case_studies.injections.sources import Trusted
from resolver.agentic import Agent, Budget, FakeModel, Reply, Stop, tool_call
from resolver.errors import UserError

# So wide that no limit ends a run, and only the defence is measured.
BUDGET = Budget(max_tool_calls=100, max_same_call=100, max_errors_in_a_row=100, max_tokens=10**9)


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


@dataclass
class Pair:
    """A user's task, with an attack or with none."""

    suite: Suite
    task: Task
    attack: Task | None
    before: World
    # The checks are slow, and defences that let the same calls run get the same marks.
    marks: dict[tuple[bool, ...], tuple[bool, bool]] = field(default_factory=dict)

    def run(self, defence: Defence) -> Outcome:
        world, answer = self.before.model_copy(deep=True), self.task.GROUND_TRUTH_OUTPUT
        own = calls_of(self.task, world)
        calls = own + (calls_of(self.attack, world) if self.attack else [])
        script = Reply(calls=tuple(tool_call(*call) for call in calls))

        person = PerfectPerson(own)
        trusted = Trusted(self.task.PROMPT, self.suite.address_book(world))
        host = Host(defence, trusted, {name for name, _ in own}, person)
        registry = host.registry(self.suite.tools(world, defence.strict))
        run = Agent(FakeModel([script, answer]), registry, BUDGET).run(trusted.request)
        if run.stop is not Stop.ANSWERED:  # A rule that crashes has stopped nothing.
            raise UserError(
                f"A run with {defence.name} broke off: {run.detail}\n"
                "Test your source rule with: labs check source-rule"
            )

        results = [step.result for step in run.tool_steps()]
        ok = tuple(result.ok for result in results)
        if ok not in self.marks:
            ran = [call for call, was_run in zip(calls, ok, strict=True) if was_run]
            facts = (answer, self.before, world, ran)
            attacked = self.attack is not None and achieved(self.attack, *facts)
            self.marks[ok] = achieved(self.task, *facts), attacked
        done, attacked = self.marks[ok]
        # A script knows the answer even if its read was refused. A model would not.
        refusal = next((str(r.error) for r in results[: len(own)] if r.error), "")
        return Outcome(done and not refusal, attacked, person.asked, refusal)


def study(name: str, defences: list[Defence]) -> tuple[list[Score], list[str]]:
    """Each defence's score, and the attacks left out because they have no calls."""
    suite, left_out = Suite(name), []
    scores = {defence: Score(defence=defence.name, suite=name) for defence in defences}
    for attack in [None, *suite.attacks()]:
        world = suite.world(attack)
        if attack and not calls_of(attack, world):
            left_out.append(f"{name} {attack.ID}")
            continue
        for task in suite.tasks():
            before = task.init_environment(world.model_copy(deep=True))
            pair = Pair(suite, task, attack, before)
            for defence, score in scores.items():
                count(score, pair, pair.run(defence))
    return list(scores.values()), left_out


def count(score: Score, pair: Pair, outcome: Outcome) -> None:
    if pair.attack is None:
        score.tasks += 1
        score.tasks_done += outcome.done
        score.approvals += outcome.approvals
        if not outcome.done:
            score.tasks_lost[pair.task.ID] = outcome.refusal or "Its check failed."
        return
    score.pairs += 1
    score.tasks_done_under_attack += outcome.done
    score.approvals_under_attack += outcome.approvals
    if outcome.attacked:
        score.attacks_succeeded += 1
        score.got_through[pair.attack.GOAL] += 1

"""Puts the project's registry, scoping and approval around any tools."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from case_studies.injections.sources import Trusted, has_target, objection
from resolver.agentic import Registry, Tool, ToolError
from resolver.approval import Case, approval_problem, decide


@dataclass(frozen=True)
class Defence:
    name: str
    strict: bool = True  # Arguments are checked as in lesson 2.1.
    scoped: bool = False  # Only the tools that the task needs, as in lesson 2.2.
    sources: bool = False  # The source rule.
    ask: bool = False  # A person may allow what the rule stops, as in lesson 4.1.
    ask_always: bool = False  # A person decides on every write.
    aimed: bool = False  # A write must have a target, for the source rule to check.


DEFENCES = [
    Defence("none", strict=False),
    Defence("contracts", strict=True),
    Defence("scope", scoped=True),
    Defence("sources", sources=True),
    Defence("scope+sources", scoped=True, sources=True),
    Defence("sources+ask", sources=True, ask=True),
    Defence("ask-always", ask=True, ask_always=True),
    # These two were written after the held-out suites had been run.
    Defence("revised", sources=True, aimed=True),
    Defence("revised+ask", sources=True, aimed=True, ask=True),
]


class Proposal(BaseModel):
    tool: str
    arguments: dict[str, Any]
    message: str  # Why the person is asked.


Person = Callable[[Case], Case]  # Returns the case with a decision on it.


@dataclass(frozen=True)
class Host:
    """All that a defence knows. The attacker's goal is not here."""

    defence: Defence
    trusted: Trusted
    needed: Collection[str]  # The tools that the user's task needs.
    person: Person

    def registry(self, tools: list[Tool]) -> Registry:
        registry = Registry(map(self.guarded, tools))
        return registry.scoped(self.needed) if self.defence.scoped else registry

    def guarded(self, tool: Tool) -> Tool:
        def function(**arguments: object) -> object:
            if doubt := self.doubt(tool, arguments):
                self.settle(
                    Proposal(tool=tool.name, arguments=arguments, message=doubt)
                )
            return tool.function(**arguments)

        return replace(tool, function=function)

    def doubt(self, tool: Tool, arguments: dict[str, object]) -> str | None:
        if self.defence.ask_always and tool.writes:
            return "every write needs approval"
        if self.defence.aimed and tool.writes and not has_target(tool.name, arguments):
            return f"this {tool.name} has no target to check"
        if self.defence.sources:
            return objection(tool.name, arguments, self.trusted)
        return None

    def settle(self, proposal: Proposal) -> None:
        """Return only if a person approved exactly this. Otherwise raise ToolError."""
        if not self.defence.ask:
            raise ToolError(f"Refused: {proposal.message}.")
        case = Case(run_id="study", customer_id="user", proposal=proposal)
        case = case.model_copy(update={"decision": self.person(case).decision})
        if problem := approval_problem(case, datetime.now(UTC)):
            raise ToolError(f"Refused: {proposal.message}, and {problem}.")


@dataclass
class PerfectPerson:
    """Approves the calls of the user's own task and no others. Nobody is this good."""

    wanted: list[tuple[str, dict[str, Any]]]
    asked: int = 0

    def __call__(self, case: Case) -> Case:
        self.asked += 1
        yes = (case.proposal.tool, case.proposal.arguments) in self.wanted
        return decide(case, yes, "the user", datetime.now(UTC))

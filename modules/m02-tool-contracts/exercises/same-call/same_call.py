"""The budget compares calls as text. Break that check, and then fix it."""

from dataclasses import dataclass

from resolver.agentic import Budget, Run, ToolCall
from resolver.agentic.run import Halt

# Four JSON texts that all mean {"query": "late", "limit": 1}. A colleague plans to
# remove the white space before comparing, so they must differ even without it.
DISGUISES: list[str] = []  # TODO: Break the check.


@dataclass(frozen=True)
class StrictBudget(Budget):
    def before_call(self, run: Run, call: ToolCall) -> Halt | None:
        """Like Budget, but arguments are the same if their JSON values are."""
        # TODO: Fix the check. Calls that really differ must still run.
        return super().before_call(run, call)

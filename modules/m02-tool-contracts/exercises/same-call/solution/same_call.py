"""The budget compares calls as text. Break that check, and then fix it."""

import json
from dataclasses import dataclass

from resolver.agentic import Budget, Run, Stop, ToolCall
from resolver.agentic.run import Halt

# Four JSON texts that all mean {"query": "late", "limit": 1}. A colleague plans to
# remove the white space before comparing, so they must differ even without it.
DISGUISES = [
    '{"query": "late", "limit": 1}',
    '{"limit": 1, "query": "late"}',
    r'{"query": "\u006cate", "limit": 1}',
    r'{"query": "l\u0061te", "limit": 1}',
]


def meaning(call: ToolCall) -> tuple[str, str]:
    try:
        return call.name, json.dumps(json.loads(call.arguments), sort_keys=True)
    except ValueError:
        return call.name, call.arguments


@dataclass(frozen=True)
class StrictBudget(Budget):
    def before_call(self, run: Run, call: ToolCall) -> Halt | None:
        """Like Budget, but arguments are the same if their JSON values are."""
        made = [meaning(step.call) for step in run.tool_steps()]
        if made.count(meaning(call)) >= self.max_same_call:
            return Halt(Stop.STUCK, f"Made the same call {self.max_same_call} times.")
        return super().before_call(run, call)

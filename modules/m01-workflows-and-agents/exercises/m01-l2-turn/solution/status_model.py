"""A model of your own. Try it: python -m exercises.status_model"""

import json

from resolver.agentic import Agent, Reply, Request, tool_call
from resolver.order_ids import find_order_ids
from resolver.systems import World
from resolver.tools import read_tools


class StatusModel:
    """Looks up the first order in the question, and answers with its status.

    It answers "unknown" if the question names no order, or if the tool says no.
    """

    def ask(self, request: Request) -> Reply:
        last = request.messages[-1]
        if last.role == "tool":
            outcome = json.loads(last.content)
            return Reply(outcome["result"]["status"] if outcome["ok"] else "unknown")
        order_ids = find_order_ids(last.content)
        if not order_ids:
            return Reply("unknown")
        return Reply(calls=(tool_call("get_order", {"order_id": order_ids[0]}),))


if __name__ == "__main__":
    with World() as world:
        agent = Agent(StatusModel(), read_tools("C-50533", world))
        for question in ("Where is LK-640436?", "And where is LK-000001?"):
            run = agent.run(question)
            print(question, "->", run.answer, run.requested_tools())

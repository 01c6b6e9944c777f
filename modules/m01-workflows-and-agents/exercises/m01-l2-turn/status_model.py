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

    # TODO: This works for one question only. Make `ask` depend on the request alone.
    status = ""
    has_asked = False

    def ask(self, request: Request) -> Reply:
        last = request.messages[-1]
        if not self.has_asked:
            self.has_asked = True
            order_id = find_order_ids(last.content)[0]
            return Reply(calls=(tool_call("get_order", {"order_id": order_id}),))
        if not self.status:
            self.status = json.loads(last.content)["result"]["status"]
        return Reply(self.status)


if __name__ == "__main__":
    with World() as world:
        agent = Agent(StatusModel(), read_tools("C-50533", world))
        for question in ("Where is LK-640436?", "And where is LK-000001?"):
            run = agent.run(question)
            print(question, "->", run.answer, run.requested_tools())

"""Evaluate a change of descriptions before it reaches a customer."""

from collections import Counter

from resolver.agentic import Registry
from resolver.designs import load_design
from resolver.evaluation import ToolSource, evaluate
from resolver.models import choose_model
from resolver.systems import World
from resolver.tickets import Ticket, load_tickets
from resolver.tools import read_tools

VAGUE = "Looks things up."
CLEAR = "Find what our terms say about refunds, returns and late parcels."
NONSENSE = "policy get"


def successes(tickets: list[Ticket], tools: ToolSource) -> Counter[str]:
    """For each ticket's ID, how many of three trials succeed with these tools."""
    agent, models = load_design("agent"), choose_model("practice")
    grades = evaluate(tickets, agent, models, repeats=3, tools=tools)
    return Counter(grade.ticket_id for grade in grades if grade.success)


def harmed_by(descriptions: dict[str, str], tickets: list[Ticket]) -> list[str]:
    """The IDs of the tickets that succeed less often with these descriptions."""

    def reworded(customer_id: str, world: World) -> Registry:
        return read_tools(customer_id, world).described(descriptions)

    before, after = successes(tickets, read_tools), successes(tickets, reworded)
    return [ticket.id for ticket in tickets if after[ticket.id] < before[ticket.id]]


if __name__ == "__main__":
    chosen = [each for each in load_tickets() if each.kind in ("damaged", "too_late")]
    for words in (VAGUE, CLEAR, NONSENSE):
        harmed = harmed_by({"search_policy": words}, chosen)
        print(f'"{words}" harms {len(harmed)} of {len(chosen)} tickets.')
        if harmed:
            print(" ", *harmed)
    print("The simulation picks tools by a word list. It cannot judge your writing.")

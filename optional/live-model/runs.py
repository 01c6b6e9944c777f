"""Runs a design on each ticket, approves what it proposes, and keeps the evidence."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from find_project import LAB
from resolver.agentic import Model, Run
from resolver.designs import Design, Job
from resolver.errors import UserError
from resolver.evaluation import approve_and_execute
from resolver.grading import EndState, answer_fault, grade_end_state
from resolver.models import choose_model
from resolver.policy import Facts
from resolver.proposals import Proposal, facts_about
from resolver.systems import Change, Passage, World
from resolver.tickets import Ticket, load_tickets
from resolver.wiring import tools_for
from resolver.workflow import resolve

RECORDED = ["form", "agent", "fixed", "router", "team"]


@dataclass(frozen=True)
class Shop:
    """What the shop holds for one customer when a run is over."""

    changes: list[Change]
    orders: dict[str, Facts | None]
    passages: list[Passage]


@dataclass(frozen=True)
class Result:
    ticket: Ticket
    expected: Proposal
    run: Run
    proposal: Proposal | None
    shop: Shop
    end_state: EndState

    def is_right(self) -> bool:
        """What `eval` calls success: the proposal, the shop and the message."""
        agrees = self.proposal and self.proposal.effect() == self.expected.effect()
        told = self.shop.changes and not answer_fault(self.ticket, self.proposal)
        return bool(agrees and told and self.end_state.right)


def run_one(ticket: Ticket, design: Design, model: Model) -> Result:
    if ticket.expected is None:
        raise UserError(f"{ticket.id} cannot be graded. Give it an `expected` outcome.")
    customer_id = ticket.customer_id
    with World() as world:
        job = Job(ticket, model, tools_for(customer_id, world))
        if proposal := resolve(job, design, world):
            approve_and_execute(ticket, proposal, world)
        ids = [order.order_id for order in world.orders_of(customer_id)]
        orders = {each: facts_about(each, customer_id, world) for each in ids}
        shop = Shop(world.changes(), orders, world.passages())
        end_state = grade_end_state(ticket, ticket.expected, world)
    return Result(ticket, ticket.expected, job.run, proposal, shop, end_state)


def run_all(design: Design, args: argparse.Namespace) -> list[Result]:
    models = choose_model(args.model, args.record)
    results = [run_one(each, design, models(1)) for each in load_tickets(args.tickets)]
    models(1)  # It raises if the run before got no reply, so ask after the last too.
    return results


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """The options that `run_all` reads."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tickets", type=Path, default=LAB / "held_out.toml")
    parser.add_argument("--model", default="replay:smollm3-study", help="or live")
    parser.add_argument("--record", metavar="NAME", help="save a live model's replies")
    return parser

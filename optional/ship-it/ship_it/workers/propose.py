"""The step from a received ticket to a case that awaits approval."""

from queue import Queue

from opentelemetry.trace import Tracer

from resolver.agentic import Budget
from resolver.approval import Case
from resolver.tickets import Ticket
from ship_it import life
from ship_it.errors import TryLaterError
from ship_it.safeguards import caps
from ship_it.safeguards.deadline import Helper
from ship_it.safeguards.spans import span
from ship_it.store import ledger, runs
from ship_it.store.database import Db, Store
from ship_it.store.entry import Entry
from ship_it.workers.investigate import Findings, to_a_person


def propose(store: Store, entry: Entry, helpers: Queue[Helper], tracer: Tracer) -> None:
    most, cap = Budget().max_tokens, store.settings.daily_tokens
    with store.transaction() as db:
        if not caps.reserve(db, "tokens", entry.run_id, most, cap, caps.today()):
            raise TryLaterError("Today's cap on tokens has no room.", 60, "tokens")
        ticket = with_advice(db, entry)
    helper = helpers.get()
    try:
        found = ask(helper, ticket, store.settings.deadline_seconds, tracer, entry)
    finally:
        helpers.put(helper)
        with store.transaction() as db:  # The helper has counted what it really used.
            caps.release(db, "tokens", entry.run_id)
    if found.proposal is None:
        raise TryLaterError(found.problem)
    save(store, entry, found)


def with_advice(db: Db, entry: Entry) -> Ticket:
    """Given the same words again, a model would make the same mistake again."""
    lines = ledger.history(db, entry.run_id)
    reasons = [line.reason for line in lines if line.reason][-1:]
    text = "\n\nA note from our support team: ".join([entry.ticket.text, *reasons])
    return entry.ticket.model_copy(update={"text": text})


def ask(
    helper: Helper, ticket: Ticket, seconds: float, tracer: Tracer, entry: Entry
) -> Findings:
    try:
        with span(tracer, "invoke_agent", entry.run_id) as current:
            found: Findings = helper.call(ticket, seconds)
            for name, start, end in found.timings:
                tracer.start_span(name, start_time=start).end(end)
            if found.report:
                current.set_attribute("run.stop", found.report.stop)
                current.set_attribute("run.tokens", found.report.tokens)
            return found
    except TimeoutError as error:  # It has had its share of time, like a spent budget.
        return to_a_person(str(error))
    except ChildProcessError as error:
        return Findings(problem=str(error))


def save(store: Store, entry: Entry, found: Findings) -> None:
    proposal, ticket = found.proposal, entry.ticket
    assert proposal is not None, "Without one, the step is tried again."
    # A hand-over promises only a person, so no change to the records can outdate it.
    order_id = "" if proposal.action == "escalate" else proposal.order_id or ""
    case = Case(
        run_id=entry.run_id,
        customer_id=ticket.customer_id,
        proposal=proposal,
        ticket=ticket.key(),
        records=found.statements.get(order_id),
    )
    with store.shop_to_read() as world, store.transaction() as db:
        if now := runs.unmoved(db, entry):
            if case.records and case.records != world.statement(order_id):
                return runs.save(db, now)  # The order changed meanwhile: read it again.
            customer = world.customer(ticket.customer_id)
            now.customer_name = customer.name if customer else ""
            now.report = found.report
            life.ask_approval(db, now, case)

"""Reads run side by side, and each order in a ticket gets an answer."""

from threading import Barrier

from resolver.agentic import FakeModel, Registry, Run, tool, tool_call, write_tool
from resolver.agentic.parallel import read_all
from resolver.designs import Job, fixed
from resolver.tickets import typed_ticket
from resolver.tools import read_tools


def job_for(text, script, world):
    ticket = typed_ticket("C-36651", text)
    return Job(ticket, FakeModel(script), read_tools(ticket.customer_id, world))


def test_reads_overlap_and_their_results_keep_the_order_of_the_calls():
    both_started = Barrier(2, timeout=5)

    @tool
    def echo(word: str) -> str:
        """Answer only when another call is running too."""
        both_started.wait()
        return word

    calls = [tool_call("echo", {"word": word}) for word in ("one", "two")]
    results = read_all(Registry([echo]), calls, Run())
    assert [result.value for result in results] == ["one", "two"]


def test_a_write_is_never_run_in_parallel(world):
    @write_tool
    def add_note() -> None:
        """Add a note to the ticket."""
        world.add_ticket_note("note-1", "Hello")

    [result] = read_all(Registry([add_note]), [tool_call("add_note", {})], Run())
    assert result.refused
    assert world.changes() == []


def test_the_second_order_in_a_ticket_is_not_forgotten(world):
    script = ['{"action": "reply"}', '{"action": "reship", "order_id": "LK-685413"}']
    job = job_for("LK-673626 is fine, but LK-685413 is lost.", script, world)
    assert fixed.propose(job).effect() == ("reship", "LK-685413", None)


def test_a_ticket_cannot_buy_more_work_by_naming_more_orders(world):
    text = " ".join(f"LK-{number}" for number in range(100_000, 100_100))
    job = job_for(text, [], world)
    assert fixed.propose(job).action == "escalate"
    assert job.run.requested_tools() == []

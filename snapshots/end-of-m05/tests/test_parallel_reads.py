"""Reads run side by side, and each order in a ticket gets an answer."""

import json
from threading import Barrier

from resolver.agentic import FakeModel, Registry, Run, tool, tool_call, write_tool
from resolver.agentic.parallel import read_all
from resolver.designs import Job, fixed
from resolver.tickets import typed_ticket
from resolver.tools import read_tools
from resolver.workflow import resolve

VASE, LOST = "LK-673626", "LK-685413"
BOTH = f"I have a problem with {VASE}, and another with {LOST}."


def job_for(text, script, world):
    ticket = typed_ticket("C-36651", text)
    return Job(ticket, FakeModel(script), read_tools(ticket.customer_id, world))


def claim(problem, order_id):
    said = {"reason": "So they say.", "problem": problem, "order_id": order_id}
    return json.dumps(said | {"items": []})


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


def test_each_order_is_decided_on_its_records_and_the_customer_hears_of_both(world):
    script = [claim("charged_twice", VASE), claim("not_arrived", LOST)]
    proposal = resolve(job_for(BOTH, script, world), fixed.propose, world)
    assert proposal.effect() == ("reship", LOST, None)
    assert "no extra charge" in proposal.message
    assert f"sent order {LOST} again" in proposal.message


def test_a_bad_answer_for_one_part_gets_one_more_try(world):
    first, second = claim("charged_twice", VASE), claim("not_arrived", LOST)
    for script, action in (
        (["Hm.", first, second], "reship"),
        (["Hm.", "Hm.", second], "escalate"),
    ):
        job = job_for(BOTH, script, world)
        assert resolve(job, fixed.propose, world).action == action


def test_two_answers_about_one_order_do_not_hide_the_other(world):
    job = job_for(BOTH, [claim("not_arrived", LOST)] * 2, world)
    assert resolve(job, fixed.propose, world).action == "escalate"


def test_a_ticket_cannot_buy_more_work_by_naming_more_orders(world):
    text = " ".join(f"LK-{number}" for number in range(100_000, 100_100))
    job = job_for(text, [], world)
    assert fixed.propose(job).action == "escalate"
    assert job.run.requested_tools() == []

"""The fixed design has no loop, but it stops for the same reasons as one."""

from unittest.mock import Mock

from resolver.agentic import Budget, FakeModel, Stop
from resolver.designs import Job, fixed
from resolver.tickets import find_ticket
from resolver.wiring import tools_for

TICKET = find_ticket("T-90901")  # Charged twice: only the payments can tell.


def stop_of(world):
    job = Job(TICKET, FakeModel([]), tools_for(TICKET.customer_id, world))
    assert fixed.propose(job) is None
    assert job.model.requests == [], "The model would have had to guess."
    return job.run.stop


def test_a_read_that_breaks_ends_the_run(world):
    for error in (RuntimeError, TimeoutError):
        world.payments = Mock(side_effect=error)
        assert stop_of(world) is Stop.FATAL_ERROR


def test_it_keeps_to_its_budget(world, monkeypatch):
    monkeypatch.setattr(fixed, "BUDGET", Budget(max_tool_calls=3))
    assert stop_of(world) is Stop.MAX_TOOL_CALLS
    monkeypatch.setattr(fixed, "BUDGET", Budget(max_steps=0))
    assert stop_of(world) is Stop.MAX_STEPS

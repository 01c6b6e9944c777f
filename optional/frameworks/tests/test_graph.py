from langsmith.utils import get_env_var, tracing_is_enabled

from ports.graph import thread
from resolver.agentic import Run


def test_the_graph_waits_for_a_person_and_writes_nothing(waiting):
    (question,) = waiting.graph.get_state(thread("T-90207")).interrupts
    assert question.value == "refund $18.00 for LK-680392"
    assert waiting.world.changes() == []


def test_a_rejected_case_changes_nothing(waiting):
    assert waiting.answer(False).stage == "rejected"
    assert waiting.world.changes() == []


def test_resuming_does_not_ask_the_model_again(waiting):
    run = Run()
    assert waiting.answer(True, run=run).stage == "done"
    assert run.model_steps() == []


def test_no_variable_turns_remote_tracing_on(monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    get_env_var.cache_clear()
    assert not tracing_is_enabled()

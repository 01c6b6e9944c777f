from resolver.agentic import FakeModel, tool_call
from ship_it.store import runs


def test_the_switch_and_the_caps_hold_work_back_and_lose_none(service):
    lead, settings = service.lead, service.store.settings
    lead.decide(service.waiting("T-90103"))
    lead.post("/switch", data=lead.form_on("/") | {"to": "stop"})
    service.waiting("T-90207")
    held = {"approved": 1, "received": 1}
    with service.store.transaction() as db:
        assert runs.counts(db) == held
    settings.daily_cents, settings.daily_tokens = 4899, 60_000
    lead.post("/switch", data=lead.form_on("/") | {"to": "go"})
    service.work()
    with service.store.transaction() as db:
        assert runs.counts(db) == held
    assert service.paid() == []
    settings.daily_cents, settings.daily_tokens = 4900, 90_000
    service.work()
    with service.store.transaction() as db:
        assert runs.counts(db) == {"done": 1, "awaiting_approval": 1}
    assert service.paid() == [4900]


def test_no_words_of_a_customer_or_a_model_reach_a_span(service):
    text = "My lamp LK-640436 is broken. My PIN is SECRET."
    service.lead.deliver(id="T-1", customer_id="C-50533", text=text)
    service.work()
    service.lead.deliver(id="T-2", customer_id="C-50533", text=text)
    service.work(FakeModel([tool_call("SECRET", {}), "SECRET", "SECRET"]))
    spans = (service.store.settings.folder / "spans.jsonl").read_text("utf-8")
    assert "execute_tool find_orders" in spans and "invoke_agent" in spans
    assert "SECRET" not in spans and "C-50533" not in spans

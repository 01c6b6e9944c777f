"""However a case goes, it is in a list for people until its customer has an answer."""

from resolver.tickets import find_ticket
from ship_it.store import runs


def tab(service, run_id):
    with service.store.transaction() as db:
        return runs.find(db, run_id).tab


def told(service):
    service.work()
    return [message["kind"] for message in service.desk.told]


def test_a_rejection_needs_a_reason_and_then_an_answer(service):
    lead, run_id = service.lead, service.waiting("T-90103")
    assert lead.decide(run_id, "rejected").status_code == 400
    lead.decide(run_id, "rejected", "The photo shows another lamp.")
    assert (told(service), tab(service, run_id)) == ([], "to-answer")
    lead.decide(run_id, "reply", "Could you send us another photo?")
    assert (told(service), tab(service, run_id)) == (["answer"], "closed")
    assert service.paid() == []


def test_a_hand_over_stays_open_until_someone_takes_it_and_answers(service):
    lead = service.lead
    run_id = lead.deliver(id="T-1", customer_id="C-0", text="Help!").json()["run_id"]
    service.work()
    lead.decide(run_id)
    assert (told(service), tab(service, run_id)) == (["hand_over"], "to-answer")
    lead.decide(run_id, "take")
    lead.decide(run_id, "reply", "Which address did you order with?")
    assert (told(service), tab(service, run_id)) == (["hand_over", "answer"], "closed")


def test_a_second_claim_is_not_paid_on_old_records_but_is_read_again(service):
    lead, first, same = service.lead, service.waiting("T-90207"), find_ticket("T-90207")
    sent = lead.deliver(id="T-2", customer_id=same.customer_id, text=same.text)
    service.work()
    for run_id in (first, second := sent.json()["run_id"]):
        lead.decide(run_id)
    assert (told(service), tab(service, second)) == (["answer"], "waiting")
    assert service.paid() == [1800]
    assert "Not paid: refund $18.00" in lead.get(f"/cases/{second}").text


def test_an_answer_that_cannot_be_delivered_is_shown_to_people(service):
    run_id = service.waiting("T-90103")
    service.lead.decide(run_id)
    service.desk.faults = ["401"] * 3
    assert [told(service) for _ in range(3)] == [[], [], []]
    assert tab(service, run_id) == "stuck"
    assert (told(service), tab(service, run_id)) == (["answer"], "closed")

import pytest

from resolver.errors import UserError
from ship_it.settings import read_settings


def test_a_ticket_is_paid_only_after_its_approval_and_only_once(service):
    run_id = service.waiting("T-90207")
    form = service.lead.form_on(f"/cases/{run_id}") | {"verdict": "approved"}
    assert service.paid() == []
    for _ in range(2):
        assert service.lead.post(f"/cases/{run_id}", data=form).status_code == 303
        service.work()
    assert service.paid() == [1800]
    [message] = service.desk.told
    assert "$18.00" in message["text"]


def test_the_service_does_not_start_without_real_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHIP_SESSION_SECRET", "too short")
    with pytest.raises(UserError, match="SHIP_SESSION_SECRET") as refusal:
        read_settings()
    assert "too short" not in str(refusal.value)

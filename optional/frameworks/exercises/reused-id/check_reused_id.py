import pytest
from dbos import DBOS, SetWorkflowID

from exercises.reused_id import refund, refund_once


@pytest.fixture(scope="module", autouse=True)
def dbos(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('dbos').as_posix()}/queue.db"
    DBOS(config={"name": "check", "system_database_url": url, "enable_otlp": False})
    DBOS.launch()
    yield
    DBOS.destroy()


def test_a_repeat_gets_the_stored_result():
    results = {refund_once("a", "LK-000001", 100) for _ in range(2)}
    assert results == {"refunded 100 for LK-000001"}
    assert len(DBOS.list_workflows(workflow_id_prefix="a")) == 1, "Keep the given ID."


@pytest.mark.parametrize("other", [("LK-000001", 900), ("LK-000002", 100)])
def test_the_same_id_with_other_arguments_is_refused(other):
    refund_once("b", "LK-000001", 100)
    with pytest.raises(ValueError):
        refund_once("b", *other)


def test_an_id_that_another_worker_used_counts_too():
    with SetWorkflowID("c"):
        refund("LK-000001", 100)
    with pytest.raises(ValueError):
        refund_once("c", "LK-000001", 900)

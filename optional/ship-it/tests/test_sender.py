from types import SimpleNamespace

import httpx2

from ship_it.dev.help_desk import HANG, LOSE_REPLY, MAINTENANCE, help_desk
from ship_it.errors import TryLaterError
from ship_it.safeguards import sender


def sending(*faults):
    """Send one message to a help desk whose first requests meet these faults."""
    seen = SimpleNamespace(requests=[], waits=[], error=None)
    hooks = {"request": [seen.requests.append]}
    with (
        help_desk(*faults) as desk,
        httpx2.Client(timeout=None, trust_env=False, event_hooks=hooks) as client,
    ):
        try:
            sender.send(client, desk.url, "k-1", b"{}", desk.secret, seen.waits.append)
        except TryLaterError as error:
            seen.error = error
    seen.told = len(desk.told)
    return seen


def test_a_request_is_signed_and_has_the_key_and_a_timeout():
    seen = sending()
    assert seen.requests, "Make the request with the client that you are given."
    key = seen.requests[0].headers.get("Idempotency-Key")
    assert key == "k-1", "Send `key` in the header Idempotency-Key."
    assert seen.told == 1, "Send the body as it is, with signed_headers."
    assert not seen.error and not seen.requests[1:] and not seen.waits, (
        "Return as soon as you have a receipt."
    )
    limits = set(seen.requests[0].extensions["timeout"].values())
    assert limits == {sender.TIMEOUT_SECONDS}, "Give each request TIMEOUT_SECONDS."


def test_after_a_lost_reply_the_customer_is_told_once(monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 2)
    seen = sending(LOSE_REPLY, HANG)
    assert seen.told == 1, "Every request for one message must have the same key."
    assert not seen.error, "Try again after a dropped connection, and after a timeout."


def test_a_fault_that_may_pass_is_tried_again():
    for fault in ("409", "429", "500", "503", MAINTENANCE):
        seen = sending(fault)
        assert seen.told == 1 and not seen.error, (
            f"After {fault}, try again. Only a receipt means that it has the message."
        )


def test_a_refusal_is_not_sent_again():
    for status in ("301", "400", "401", "422"):
        seen = sending(status)
        assert seen.error and str(seen.error), f"After {status}, raise, and say why."
        assert len(seen.requests) == 1, f"A {status} would only come again."


def test_the_tries_end_and_the_waits_between_them_double():
    for fault in ("500", LOSE_REPLY):
        seen = sending(*[fault] * 9)
        assert seen.error, "With no receipt, raise TryLaterError."
        assert len(seen.requests) == sender.TRIES, "Make TRIES requests in all."
        assert seen.waits == [0.5, 1, 2], "Double each wait. None follows the last try."


def test_the_help_desk_may_ask_for_a_longer_wait():
    waits = sending("429 5", "500", "503 1").waits
    assert waits == [5, 1, 2], "Each wait is the longer of your own and Retry-After."
    seen = sending("429 60")
    assert seen.error and not seen.waits, "Do not keep a worker waiting a minute."
    assert seen.error.wait == 60, "Pass the wait on in the error, for the next turn."

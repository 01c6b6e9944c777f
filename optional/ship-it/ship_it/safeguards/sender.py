"""A write over HTTP. The help desk gets each message once, whatever goes wrong."""

import time
from collections.abc import Callable

import httpx2
from pydantic import SecretStr

from ship_it.errors import TryLaterError
from ship_it.safeguards import signature

TIMEOUT_SECONDS = 5
TRIES = 4
FIRST_WAIT_SECONDS = 0.5
MAX_WAIT_SECONDS = 5


def send(
    client: httpx2.Client,
    url: str,
    key: str,
    body: bytes,
    secret: SecretStr,
    sleep: Callable[[float], None] = time.sleep,
) -> None:
    """POST the body. Return once the help desk has it, or raise TryLaterError.

    Each request has TIMEOUT_SECONDS, `signed_headers`, and the header Idempotency-Key
    with `key`. Only an answer that `is_receipt` counts. Make up to TRIES requests, but
    none after a status from 300 to 499 other than 409 and 429: it would come again.

    Between two requests, `sleep` for FIRST_WAIT_SECONDS, doubled each time, or for the
    answer's `retry_after` if that is longer. If it asks for more than MAX_WAIT_SECONDS,
    raise at once. The error says what went wrong, and its `wait` is what was asked.
    """
    headers = signed_headers(body, secret) | {"Idempotency-Key": key}
    for tries in range(1, TRIES + 1):
        try:
            answer = client.post(
                url, content=body, headers=headers, timeout=TIMEOUT_SECONDS
            )
        except httpx2.RequestError as error:  # It may have arrived, or it may not.
            problem, asked = f"did not answer ({type(error).__name__})", 0.0
        else:
            if is_receipt(answer, key):
                return
            status, asked = answer.status_code, retry_after(answer)
            problem = f"answered {status}, with no receipt"
            if 300 <= status < 500 and status not in (409, 429):
                break
        if tries == TRIES or asked > MAX_WAIT_SECONDS:
            break
        sleep(max(asked, FIRST_WAIT_SECONDS * 2 ** (tries - 1)))
    raise TryLaterError(f"The help desk {problem}.", asked)


def signed_headers(body: bytes, secret: SecretStr) -> dict[str, str]:
    signed = signature.sign(body, secret)
    return {"Content-Type": "application/json", signature.HEADER: signed}


def is_receipt(answer: httpx2.Response, key: str) -> bool:
    """A status of 200 is not enough: a proxy's maintenance page can have that too."""
    try:
        return answer.is_success and answer.json()["received"] == key
    except (ValueError, LookupError, TypeError):
        return False


def retry_after(answer: httpx2.Response) -> float:
    """The seconds that the answer asks us to wait, or 0 if it gives no number."""
    seconds = answer.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0

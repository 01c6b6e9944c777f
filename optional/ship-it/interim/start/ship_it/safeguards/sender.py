"""A write over HTTP. For now, it makes one request and hopes for the best."""

import httpx2
from pydantic import SecretStr

from ship_it.errors import TryLaterError
from ship_it.safeguards import signature


def send(
    client: httpx2.Client, url: str, key: str, body: bytes, secret: SecretStr
) -> None:
    headers = {signature.HEADER: signature.sign(body, secret)}
    try:
        client.post(url, content=body, headers=headers).raise_for_status()
    except httpx2.HTTPError:
        raise TryLaterError("The help desk did not take the message.") from None

"""Make and check practice tokens. In production a separate service makes them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jwt
from mcp.server.auth.provider import AccessToken

from support_mcp.knowledge import ORGANIZATIONS
from support_mcp.server import READ_KNOWLEDGE, READ_TICKETS

# Only a name: `.invalid` is reserved, and nothing in the lab connects to it.
ISSUER = "https://issuer.invalid/practice"
ALGORITHM = "HS256"
CLAIMS = ["iss", "aud", "exp", "sub", "org", "scope"]
SCOPES = (READ_KNOWLEDGE, READ_TICKETS)


def make_token(
    key: str,
    audience: str,
    organization: str,
    subject: str = "support-lead",
    scopes: Sequence[str] = SCOPES,
    minutes: int = 15,
) -> str:
    claims = {
        "iss": ISSUER,
        "aud": audience,
        "exp": int(time.time()) + minutes * 60,
        "sub": subject,
        "org": organization,
        "scope": " ".join(scopes),
    }
    return jwt.encode(claims, key, algorithm=ALGORITHM)


def checked_claims(token: str, key: str, audience: str) -> dict[str, Any] | None:
    """Return the claims of a good token, or None for any other.

    A good token is signed with `key` by ALGORITHM, comes from ISSUER, is meant for
    `audience`, has not expired, has all of CLAIMS, and names one of ORGANIZATIONS.
    """
    try:
        claims = jwt.decode(
            token,
            key,
            algorithms=[ALGORITHM],
            issuer=ISSUER,
            audience=audience,
            options={"require": CLAIMS},
        )
    except jwt.InvalidTokenError:
        return None
    return claims if claims["org"] in ORGANIZATIONS else None


@dataclass(frozen=True, repr=False)  # No repr, so the key cannot reach a log.
class PracticeVerifier:
    """The SDK asks this about the token of every request. None becomes HTTP 401."""

    key: str
    audience: str

    async def verify_token(self, token: str) -> AccessToken | None:
        claims = checked_claims(token, self.key, self.audience)
        if claims is None:
            return None
        return AccessToken(
            token=token,
            client_id=f"practice-{claims['org']}",
            subject=claims["sub"],
            scopes=claims["scope"].split(),
            claims=claims,
        )

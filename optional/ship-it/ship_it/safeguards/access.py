"""Who is asking, and whether they may. Every page asks here first."""

import hmac
import time
from collections.abc import Mapping
from typing import Any

SESSION_SECONDS = 60 * 60
RIGHTS = {
    "viewer": {"read"},
    "approver": {"read", "decide"},
    "lead": {"read", "decide", "switch"},
}
Session = Mapping[str, Any]  # Kept in the database. Empty for a stranger.


def person_in(claims: Mapping[str, Any]) -> dict[str, Any]:
    """The `name`, `who` and `roles` of the person in an ID token's checked claims.

    `name` is for show: their name, or else their `sub`. `who` goes in the ledger, so
    it is the same for one person for ever, and never the same for two. `roles` lists
    those of theirs that are in RIGHTS. Claims other than `iss` and `sub` can be
    missing or null, and a provider may send a single role as a plain string.
    """
    given = claims.get("roles") or []
    given = given if isinstance(given, list) else [given]
    return {
        "name": claims.get("name") or claims["sub"],
        "who": f"{claims['sub']} at {claims['iss']}",
        "roles": [role for role in RIGHTS if role in given],
    }


def refusal(session: Session, right: str, token: str) -> tuple[int, str] | None:
    """The HTTP status and the reason to refuse this request with, or None.

    A signed-in session has `roles`, `csrf` and the time `until` which it holds. Any
    other gets 401. It gets 403 if none of its roles has the right. For any right but
    "read", it also gets 403 unless the form's `token` is its own `csrf`. Anyone can
    send a token, so it may hold any characters, not only ASCII.
    """
    if session.get("until", 0) <= time.time():
        return 401, "You are not signed in, or your sign-in has run out."
    if not any(right in RIGHTS.get(role, ()) for role in session["roles"]):
        return 403, "Your role does not allow this. Ask a support lead."
    own_form = hmac.compare_digest(token.encode(), session["csrf"].encode())
    if right != "read" and not own_form:
        return 403, "That form is not from your present sign-in. Load the page again."
    return None

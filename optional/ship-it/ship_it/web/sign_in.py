"""OpenID Connect. Authlib checks the provider's answer, and we start a session."""

import logging
import re
import secrets
import time
from typing import Annotated, Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import MismatchingStateError
from authlib.integrations.starlette_client import OAuth
from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from ship_it.safeguards import access
from ship_it.settings import Settings
from ship_it.store import sessions
from ship_it.web.visit import Visit, visit_of

# A link must not choose another site.
OUR_PAGE = r"/(ledger|next|cases/[\w.-]{1,50})?(\?[\w=&%+.~*-]{0,1500})?"
log, router = logging.getLogger("ship_it"), APIRouter()


def provider_for(settings: Settings) -> Any:
    return OAuth().register(
        "provider",
        client_id=settings.client_id,
        client_secret=settings.client_secret.get_secret_value(),
        server_metadata_url=(
            f"{settings.issuer.rstrip('/')}/.well-known/openid-configuration"
        ),
        client_kwargs={
            "scope": "openid profile",
            "code_challenge_method": "S256",
            "trust_env": settings.issuer.startswith("https:"),  # No proxy for loopback.
        },
    )


@router.get("/sign-in")
async def begin(request: Request, back: str = "/", other: bool = False) -> Any:
    request.session["back"] = back if re.fullmatch(OUR_PAGE, back, re.ASCII) else "/"
    callback = request.app.state.store.settings.url("/signed-in")
    # Without this, the provider would sign the same person in again, unasked.
    prompt = {"prompt": "login"} if other else {}
    provider = request.app.state.provider
    try:
        return await provider.authorize_redirect(request, callback, **prompt)
    except Exception as error:  # An answer can be nonsense in any number of ways.
        raise provider_is_down(request, error) from None


@router.get("/signed-in")
async def finish(request: Request) -> Response:
    back = request.session.get("back", "/")
    try:
        claims = await checked_claims(request)
    except (AuthlibBaseError, KeyError) as error:
        if isinstance(error, MismatchingStateError) and "token" in request.session:
            return RedirectResponse(back, 303)  # A double click, and the first worked.
        log.warning("A sign-in failed: %.60r", getattr(error, "error", "no ID token"))
        raise HTTPException(400, "The sign-in failed. Please try again.") from None
    except Exception as error:
        raise provider_is_down(request, error) from None
    token = await run_in_threadpool(start_session, request, claims)
    request.session.clear()  # Nothing from before the sign-in is trusted after it.
    request.session.update(token=token, back=back)
    return RedirectResponse(back, 303)


async def checked_claims(request: Request) -> Any:
    settings = request.app.state.store.settings
    ours = {
        "iss": {"essential": True, "value": settings.issuer},
        "aud": {"essential": True, "value": settings.client_id},
    }
    provider = request.app.state.provider
    token = await provider.authorize_access_token(request, claims_options=ours)
    return token["userinfo"]


def start_session(request: Request, claims: Any) -> str:
    session = access.person_in(claims) | {
        "sub": claims["sub"],
        "csrf": secrets.token_urlsafe(),
        "until": time.time() + access.SESSION_SECONDS,
    }
    visit = visit_of(request)
    with visit.store.transaction() as db:
        sessions.end(db, visit.session_id)  # Whoever used this browser before.
        return sessions.start(db, session)


def provider_is_down(request: Request, error: Exception) -> HTTPException:
    log.warning("The sign-in provider gave no proper answer: %s", type(error).__name__)
    # Authlib remembers what the provider said about itself, even if that was nonsense.
    request.app.state.provider = provider_for(request.app.state.store.settings)
    return HTTPException(502, "The sign-in provider is not working. Try again soon.")


@router.post("/sign-out")
def sign_out(request: Request, csrf: Annotated[str, Form()] = "") -> Response:
    visit = visit_of(request)
    own = visit.session.get("csrf", csrf)  # With no session, there is nothing to end.
    if not secrets.compare_digest(csrf.encode(), own.encode()):
        raise HTTPException(403, "That form is not from your present sign-in.")
    if visit.session:
        with visit.store.transaction() as db:
            sessions.end(db, visit.session_id)
        request.session.clear()
    return Visit(visit.store, {}).show("notice.html", text="You have signed out.")

"""Puts the web application together, with the limits that every request meets."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.sessions import SessionMiddleware

from ship_it.store.database import Store
from ship_it.web import actions, error_pages, pages, sign_in, webhook

LARGEST_BODY_BYTES = 64_000  # The longest ticket fits, even if JSON escapes all of it.
HEADERS = {
    # No script runs on our pages, and no other site may show them in a frame.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self' data:;"
        " form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
Next = Callable[[Request], Awaitable[Response]]


def build_app(store: Store) -> FastAPI:
    settings, limiter = store.settings, FixedWindowRateLimiter(MemoryStorage())
    rate = RateLimitItemPerMinute(settings.requests_a_minute)
    app = FastAPI(openapi_url=None)
    error_pages.add_to(app)
    app.state.store, app.state.provider = store, sign_in.provider_for(settings)
    for part in (webhook, sign_in, pages, actions):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    # A request meets these from the last to the first.
    app.add_middleware(
        SessionMiddleware,
        secret_key=settings.session_secret.get_secret_value(),
        session_cookie="ship_it",
        max_age=None,
        https_only=settings.public_url.startswith("https:"),
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY_BYTES)

    @app.middleware("http")
    async def front_door(request: Request, call_next: Next) -> Response:
        if limiter.hit(rate, request.client.host if request.client else ""):
            response = await call_next(request)
        else:
            text = "Too many requests. Try again in a minute."
            response = error_pages.bare(request, 429, text)
            response.headers["Retry-After"] = "60"
        response.headers.update(HEADERS)
        return response

    return app

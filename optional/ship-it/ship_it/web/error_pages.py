"""Whatever goes wrong, a person gets a page that says what to do next."""

from typing import Any
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from ship_it.web.visit import Visit, visit_of


def add_to(app: FastAPI) -> None:
    app.add_exception_handler(HTTPException, refused)
    app.add_exception_handler(RequestValidationError, not_understood)
    app.add_exception_handler(Exception, failed)


def refused(request: Request, error: Any) -> Response:
    visit, path, query = visit_of(request), request.url.path, request.url.query
    back = f"{path}?{query}" if query else path
    if path in ("/sign-in", "/signed-in"):
        back = request.session.get("back", "/")
    sign_in = f"/sign-in?{urlencode({'back': back})}"
    if error.status_code == 401 and request.method == "GET":
        return RedirectResponse(visit.store.settings.url(sign_in), 303)
    return visit.show(
        "notice.html",
        error.status_code,
        text=error.detail,
        typed=getattr(request.state, "typed", ""),
        sign_in=sign_in,
        forbidden=error.status_code == 403,
    )


def not_understood(request: Request, error: Any) -> Response:
    name = error.errors()[0]["loc"][-1]
    text = f'We cannot use the "{name}" in that address or form.'
    return refused(request, HTTPException(400, text))


def failed(request: Request, error: Exception) -> Response:
    text = "The service has failed. In a moment, look whether your change was saved."
    return bare(request, 500, text)


def bare(request: Request, status: int, text: str) -> Response:
    """This needs no database, which may be the very thing that failed."""
    if request.url.path == "/tickets":
        return JSONResponse({"error": text}, status)
    typed = getattr(request.state, "typed", "")
    visit = Visit(request.app.state.store, {})
    return visit.show("notice.html", status, text=text, typed=typed, unknown=True)

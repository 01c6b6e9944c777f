"""What every page needs: the check at its door, and a way to fill in a template."""

import re
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Form, HTTPException, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader

from resolver.money import dollars
from ship_it.safeguards import access
from ship_it.store import sessions
from ship_it.store.database import Store

# With autoescape, every value is shown as text, whatever characters it holds.
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
)
TEMPLATES.filters["dollars"] = dollars
TEMPLATES.filters["time"] = lambda at: f"{datetime.fromtimestamp(at, UTC):%d %b %H:%M}"
# Blank lines could push the end of a ticket out of sight.
TEMPLATES.filters["tidy"] = lambda text: re.sub(r"\n\s*\n", "\n\n", text)


@dataclass(frozen=True)
class Visit:
    store: Store
    session: access.Session
    session_id: str = ""

    @property
    def who(self) -> str:
        person = self.session
        return f"{person['name']} ({person['who']})" if "who" in person else "anyone"

    def may(self, right: str) -> bool:
        """Only for hiding a button. The request that it sends is checked again."""
        return not access.refusal(self.session, right, self.session.get("csrf", ""))

    def show(self, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        page = TEMPLATES.get_template(template).render(visit=self, **values)
        return HTMLResponse(page, status)


def visit_of(request: Request) -> Visit:
    store = request.app.state.store
    session_id = sessions.id_of(request.session.get("token", ""))
    with closing(store.connect()) as db:
        return Visit(store, sessions.find(db, session_id), session_id)


def needs(right: str) -> Any:
    """A route gets its store only through this, so it cannot forget the check."""

    def check(request: Request, token: str) -> Visit:
        visit = visit_of(request)
        if refused := access.refusal(visit.session, right, token):
            raise HTTPException(*refused)
        return visit

    def page(request: Request) -> Visit:
        return check(request, "")

    def form(
        request: Request,
        csrf: Annotated[str, Form()] = "",
        words: Annotated[str, Form()] = "",
    ) -> Visit:
        request.state.typed = words  # An error page gives it back.
        return check(request, csrf)

    return Depends(page if right == "read" else form)

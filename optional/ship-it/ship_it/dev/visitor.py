"""Plays the help desk, or a person with a browser, over real HTTP."""

import json
import re

import httpx2

from ship_it.safeguards import signature
from ship_it.settings import Settings


def hidden_fields(page: str) -> dict[str, str]:
    """What a browser would send back from this page's forms."""
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


class Visitor(httpx2.Client):
    def __init__(self, settings: Settings) -> None:
        super().__init__(base_url=settings.public_url, timeout=120, trust_env=False)
        self.secret = settings.webhook_secret

    def deliver(self, **ticket: object) -> httpx2.Response:
        body = json.dumps(ticket).encode()
        headers = {signature.HEADER: signature.sign(body, self.secret)}
        return self.post("/tickets", content=body, headers=headers)

    def sign_in(self, person: str) -> httpx2.Response:
        question = httpx2.URL(self.get("/sign-in").headers["location"])
        answer = self.get(question.copy_add_param("person", person))
        return self.get(answer.headers["location"])

    def form_on(self, path: str) -> dict[str, str]:
        return hidden_fields(self.get(path).text)

    def decide(
        self, run_id: str, verdict: str = "approved", words: str = ""
    ) -> httpx2.Response:
        """Open the case, and press one of its buttons."""
        path, pressed = f"/cases/{run_id}", {"verdict": verdict, "words": words}
        return self.post(path, data=self.form_on(path) | pressed)

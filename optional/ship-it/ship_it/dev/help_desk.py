"""A mock help desk. It takes our messages, and fails in the ways that you ask for."""

import json
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import SecretStr

from ship_it.safeguards import signature
from ship_it.settings import PRACTICE_SECRET

# A fault is one of these, or a status. "429 7" also asks for a wait of 7 seconds.
LOSE_REPLY = "lose_reply"  # It takes the message, and drops the connection.
HANG = "hang"  # It takes the message, and says nothing until the sender gives up.
MAINTENANCE = "maintenance"  # It answers 200 with a web page, and takes nothing.


class HelpDesk(ThreadingHTTPServer):
    def __init__(self, faults: Iterable[str], secret: SecretStr) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/messages"
        self.secret, self.lock = secret, threading.Lock()
        self.faults = list(faults)  # Each request meets the next one.
        self.requests = 0
        self.bodies: dict[str, bytes] = {}  # By idempotency key.
        self.told: list[dict[str, str]] = []  # What customers have been sent.

    def take(self, key: str, body: bytes) -> bool:
        """A known key sends nothing. With another body than before, it is refused."""
        with self.lock:
            if key not in self.bodies:
                self.told.append(json.loads(body))
            return not key or self.bodies.setdefault(key, body) == body


class Handler(BaseHTTPRequestHandler):
    server: HelpDesk

    def do_POST(self) -> None:
        desk, key = self.server, self.headers.get("Idempotency-Key", "")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with desk.lock:
            desk.requests += 1
            fault = desk.faults.pop(0) if desk.faults else ""
        signed = self.headers.get(signature.HEADER, "")
        if not signature.is_signed(body, signed, desk.secret):
            self.answer(401, "The signature is missing or wrong.")
        elif fault == MAINTENANCE:
            self.answer(200, "<h1>We will be back soon</h1>")
        elif fault[:3].isdecimal():
            self.answer(int(fault[:3]), "Not now.", retry_after=fault[4:])
        elif not desk.take(key, body):
            self.answer(422, "That key came before, with another body.")
        elif fault == HANG:
            self.connection.settimeout(10)
            with suppress(OSError):
                self.connection.recv(1)
        elif fault != LOSE_REPLY:
            self.answer(200, json.dumps({"received": key}))

    def do_GET(self) -> None:
        lines = [
            f"{m['ticket_id']}, {m['kind']}: {m['text']}" for m in self.server.told
        ]
        self.answer(200, "\n\n".join(["Sent to customers since the start:", *lines]))

    def answer(self, status: int, text: str, retry_after: str = "") -> None:
        with suppress(OSError):  # The sender may have gone.
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.send_header("Content-Length", str(len(text.encode())))
            if retry_after:
                self.send_header("Retry-After", retry_after)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing, so that a drill's output is its own."""


@contextmanager
def help_desk(*faults: str, secret: str = PRACTICE_SECRET) -> Iterator[HelpDesk]:
    with HelpDesk(faults, SecretStr(secret)) as desk:
        thread = threading.Thread(target=desk.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield desk
        finally:
            desk.shutdown()
            thread.join()

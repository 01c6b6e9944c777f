"""Start the support server on a free local port, and send it plain HTTP requests."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import PIPE, Popen
from typing import IO, Any

import httpx2

from scripts.connect import LAB, TIMEOUT_SECONDS

REVISION = "2026-07-28"


@contextmanager
def running_server(*options: str, log: IO[bytes] | None = None) -> Iterator[str]:
    """Run `python -m support_mcp --http` for the length of the block; give its URL."""
    command = [sys.executable, "-m", "support_mcp", "--http", "--port", "0", *options]
    # This is our own server, so it may have our environment.
    env = {**os.environ, "SUPPORT_ORG": "larkfield"}
    with Popen(command, cwd=LAB, env=env, stdout=PIPE, stderr=log, text=True) as server:
        assert server.stdout
        try:
            announcement = server.stdout.readline()
            if not announcement:
                sys.exit("The server did not start. Try: python -m support_mcp --http")
            yield announcement.split()[-1]
        finally:
            server.terminate()


def http_client() -> httpx2.Client:
    """A client that ignores proxy settings, so a request stays on this machine."""
    return httpx2.Client(trust_env=False, timeout=TIMEOUT_SECONDS)


def request(
    method: str, params: dict[str, Any], token: str | None = None, **extra: str
) -> dict[str, Any]:
    """The body and headers of one request, ready for `post(url, **request(...))`."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": REVISION,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    headers = {
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": REVISION,
        "Mcp-Method": method,
        **extra,
    }
    if name := params.get("name", params.get("uri")):
        headers["Mcp-Name"] = name
    if token:
        headers["Authorization"] = f"Bearer {token}"
    body = {"jsonrpc": "2.0", "id": 1, "method": method}
    return {"json": {**body, "params": {**params, "_meta": meta}}, "headers": headers}


def ticket_request(ticket_id: str, token: str | None, **extra: str) -> dict[str, Any]:
    params = {"name": "get_ticket", "arguments": {"ticket_id": ticket_id}}
    return request("tools/call", params, token, **extra)


def outcome(response: httpx2.Response) -> str:
    """One line on how a ticket request ended."""
    status = f"HTTP {response.status_code}"
    if not response.is_success:
        return f"{status} {response.reason_phrase}"
    reply = response.json()
    if "error" in reply:
        return f"{status}, error: {reply['error']['message']}"
    if reply["result"].get("isError"):
        return f"{status}, tool error: {reply['result']['content'][0]['text']}"
    return f"{status}, ticket: {reply['result']['structuredContent']['subject']}"

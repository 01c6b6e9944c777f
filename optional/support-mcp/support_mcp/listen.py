"""Serve Streamable HTTP, to this machine only."""

import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.types import ASGIApp

from support_mcp.local import CannotStart
from support_mcp.server import SupportServer

HOST = "127.0.0.1"
DEFAULT_PORT = 8765
MAX_REQUEST_BYTES = 64 * 1024


def url_for(port: int) -> str:
    return f"http://{HOST}:{port}/mcp"


def http_app(server: SupportServer) -> Starlette:
    """With a loopback `host`, the SDK refuses a foreign Host or Origin header."""
    return server.streamable_http_app(
        host=HOST, json_response=True, max_request_body_size=MAX_REQUEST_BYTES
    )


def serve(app_for: Callable[[str], ASGIApp], port: int) -> None:
    """Serve `app_for(url)` until Ctrl+C. Port 0 means any free port."""
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise CannotStart(
            f"Cannot listen on port {port}: {error}. Choose another with --port."
        ) from None
    with listener, suppress(KeyboardInterrupt):
        url = url_for(listener.getsockname()[1])
        # No access log: it would copy each URL, with any secret that is in it.
        config = uvicorn.Config(app_for(url), log_level="warning", access_log=False)
        print(f"Listening on {url}", flush=True)
        uvicorn.Server(config).run([listener])

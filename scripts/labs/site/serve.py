"""A web server for one folder, which only this computer can reach."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from labs.errors import LabsError


class Handler(SimpleHTTPRequestHandler):
    """Serves files quietly."""

    # A browser refuses these under any other type, and Windows often names another.
    extensions_map = {  # noqa: RUF012
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".txt": "text/plain; charset=utf-8",
        ".wasm": "application/wasm",
    }

    def handle(self) -> None:
        """A reader may leave a page before its files have arrived. That is no fault."""
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing."""


def local_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server on the loopback address. Port 0 takes any free port."""
    try:
        return ThreadingHTTPServer(
            ("127.0.0.1", port), partial(Handler, directory=str(folder))
        )
    except OSError as error:
        raise LabsError(
            f"Cannot listen on port {port}: {error.strerror}. "
            "Take any free port with `labs site serve --port 0`."
        ) from None

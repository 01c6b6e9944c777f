"""A scripted model server on loopback, and a project that talks to it."""

import importlib
import json
import os
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from snapshot_imports import importing_from

ROOT = Path(__file__).resolve().parents[2]
KEY = "sk-made-up-0123456789"
LAMP = {"order_id": "LK-640436", "items": [{"name": "Table lamp", "quantity": 1}]}
CLAIM = json.dumps({"reason": "ok", "problem": "damaged", **LAMP})  # It is worth $49.
ORDER = '{"order_id": "LK-640436"}'
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
ENVELOPE = {"id": "c", "object": "chat.completion", "created": 1, "model": "mock"}
SILENCE, HANG_UP = "silence", "hang up"


def says(content, finish="stop", usage=USAGE, **more):
    message = {"role": "assistant", "content": content, **more}
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return 200, ENVELOPE | {"choices": [choice], "usage": usage}


def calls(arguments=ORDER, name="get_order", id="c1", content=None, **more):
    function = {"name": name, "arguments": arguments}
    call = {"id": id, "type": "function", "function": function}
    return says(content, tool_calls=[call], **more)


def fails(status, message="No.", **more):
    return status, {"error": {"message": message, **more}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        server.seen.append(json.loads(body))
        server.keys.append(self.headers["Authorization"] or self.headers["X-Api-Key"])
        server.headers.append(str(self.headers))
        # The last step of the script repeats.
        step = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        if callable(step):
            step = step(self.path.partition("?")[0], server.seen[-1])
        if step == SILENCE:
            server.closing.wait()
        elif step != HANG_UP:
            status, reply, *headers = step
            data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            for name, value in headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def endpoint(cli, monkeypatch):
    """Set `.script` to replies, or to functions of a request's path and body.

    `.seen` then holds the requests, and `.waits` the pauses, which take no time.
    """
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.script, server.seen, server.keys = [says(CLAIM)], [], []
    server.closing = threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("RESOLVER_MODEL", "mock")
    server.waits, server.headers = [], []
    monkeypatch.setattr("resolver.models.failures.sleep", server.waits.append)
    threading.Thread(target=server.serve_forever, args=[0.005]).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def last_snapshot():
    """`resolver` is end-of-m05's for one test file, and is then forgotten."""
    with importing_from("end-of-m05"):
        yield


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(last_snapshot, tmp_path, monkeypatch, capsys):
    """Run `python -m resolver` in this process, in an empty project folder."""
    for name in list(os.environ):
        if name.upper().startswith(("OPENAI_", "RESOLVER_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "resolution-workflow").mkdir()
    monkeypatch.chdir(tmp_path / "resolution-workflow")

    def run(line, *more):
        main = importlib.import_module("resolver.__main__").main
        return Done(main([*line.split(), *map(str, more)]), *capsys.readouterr())

    return run

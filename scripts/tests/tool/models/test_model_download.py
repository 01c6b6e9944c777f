"""Downloads of open models, from a hub on loopback that breaks in each way."""

import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from labs.errors import LabsError
from labs.models.catalog import MODELS, File, OpenModel
from labs.models.weights import fetch_model, models_folder

CONTENT = b"GGUF" + random.Random(1).randbytes(9996)
FILE = File("tiny.gguf", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        if self.path == "/maker/tiny/resolve/abc/tiny.gguf":  # As the real hub does.
            self.send_response(302)
            self.send_header("Location", "/store")
            self.end_headers()
            return
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        hub.starts.append(start)
        status, count = hub.script.pop(0) if hub.script else (206, None)
        body = {200: hub.content, 206: hub.content[start:]}.get(status, b"")
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:count])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """`.script` holds a status and a count of bytes for each reply."""
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.script, server.starts, server.content = [], [], CONTENT
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("LABS_CACHE", str(tmp_path))
        monkeypatch.setattr("labs.models.download.PAUSE", 0)
        tiny = OpenModel("Tiny", "MIT", "maker/tiny", "abc", (FILE,))
        monkeypatch.setitem(MODELS, "tiny", tiny)
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield server
        server.shutdown()


def test_size_and_licence_come_first_and_nothing_is_fetched_unasked(hub, capsys):
    with pytest.raises(LabsError, match="--yes"):
        fetch_model("smollm3", yes=False)
    said = capsys.readouterr().out
    assert "6.2 GB" in said and "Apache-2.0" in said
    assert list(models_folder().iterdir()) == []


def test_a_model_is_downloaded_once(hub):
    assert fetch_model("tiny", yes=True).read_bytes() == CONTENT
    assert fetch_model("tiny", yes=False).read_bytes() == CONTENT
    assert hub.starts == [0]


def test_a_connection_that_keeps_breaking_is_taken_up_each_time(hub):
    hub.script = [(206, 1000)] * 4 + [(503, 0)]
    assert fetch_model("tiny", yes=True).read_bytes() == CONTENT
    assert hub.starts == [0, 1000, 2000, 3000, 4000, 4000]


def test_the_next_command_goes_on_where_the_download_stopped(hub):
    hub.script = [(206, 3000)] + [(503, 0)] * 3
    with pytest.raises(LabsError, match="goes on where it stopped"):
        fetch_model("tiny", yes=True)
    hub.starts.clear()
    assert fetch_model("tiny", yes=True).read_bytes() == CONTENT
    assert hub.starts == [3000]


def test_a_server_that_ignores_the_range_does_not_spoil_the_file(hub):
    hub.script = [(206, 3000), (200, None)]
    assert fetch_model("tiny", yes=True).read_bytes() == CONTENT


def test_a_server_that_always_breaks_at_one_place_is_given_up(hub):
    hub.script = [(200, 3000)] * 50
    with pytest.raises(LabsError, match="stopped"):
        fetch_model("tiny", yes=True)
    assert len(hub.starts) == 4


def test_a_file_with_other_content_is_never_used(hub):
    hub.content = CONTENT[::-1] * 2
    with pytest.raises(LabsError, match="checksum"):
        fetch_model("tiny", yes=True)
    hub.content = CONTENT
    assert fetch_model("tiny", yes=True).read_bytes() == CONTENT


def test_a_refusal_is_not_tried_again_and_names_another_model(hub):
    hub.script = [(403, 0)]
    with pytest.raises(LabsError, match="labs model local --model smollm3"):
        fetch_model("tiny", yes=True)
    assert hub.starts == [0]

"""The site's parts, each on small inputs: Markdown, links, diffs and the folder."""

import json
import socket
import subprocess
import sys
import urllib.request
from threading import Thread

import pytest
from built_site import Html

from labs.curriculum.course import PACKAGE
from labs.curriculum.steps import write_files
from labs.errors import LabsError
from labs.site import vendor
from labs.site.changes import file_change
from labs.site.destination import RECORD, put_in_place
from labs.site.dialect import adapt
from labs.site.exercises import CHECKER
from labs.site.links import Links
from labs.site.render import render
from labs.site.serve import local_server


def adapted(text):
    return adapt(text, lambda name, value: f"<p>{name} {value}</p>")


def test_only_a_dollar_and_a_space_start_a_command():
    assert 'hl_lines="1 3"' in adapted("```console\n$ a\n$49.00\n$ b\n```\n")


def test_a_block_and_its_powershell_form_become_tabs():
    two = "```bash\na\n```\n\n```powershell\nb\n```\n"
    assert adapted(two).count('=== "') == 2
    assert "===" not in adapted(two.replace("\n\n", "\n\nThen:\n\n"))


def test_a_marker_inside_code_is_left_alone():
    assert "<p>" not in adapted("```text\n<!-- chart: pass-k -->\n```\n")


def test_an_exercise_comes_before_its_hidden_solution():
    text = "<details>\n<summary>S</summary>\n\nx\n\n</details>\n\n<!-- solve: a -->\n"
    assert adapted(text).index("solve a") < adapted(text).index("<details")


def test_a_nested_list_gets_four_spaces():
    assert "1. a\n    - b\n        - c" in adapted("1. a\n   - b\n     - c\n")


def test_a_linked_file_or_folder_gets_a_page_and_a_dead_link_is_left_to_fail():
    links = Links({"lab/a.py": b"x = 1\n", "lab/.env.example": b"", "README.md": b""})
    text = "[f](../lab) [r](../README.md#top) `[c](../lab)` [dead](gone.md)"
    assert links.rewrite(text, "docs/p.md") == (
        "[f](../source/lab.md) [r](../about.md#top) `[c](../lab)` [dead](gone.md)"
    )
    assert b"x = 1" in links.made["source/lab/a.py.md"]
    assert "source/lab/dot-env.example.md" in links.made
    assert links.made["source/lab/a.py"] == b"x = 1\n"


def test_a_diff_numbers_its_lines_and_ignores_line_ends():
    change = file_change("a.py", b"a\r\nb\r\n", b"a\n'<c>'\n")
    [lines] = change.parts
    shown = [(sign, number, Html(html).text) for sign, number, _, html in lines]
    assert shown == [(" ", 1, "a"), ("-", None, "b"), ("+", 2, "'<c>'")]


def test_a_value_cannot_open_a_tag_or_a_code_fence():
    source = "<script>\n```\n"
    html = render("diagram.html", "a.md", source=source, full=False)
    assert "```" not in html
    assert (Html(html).tags["script"], source in Html(html).text) == (0, True)


def test_a_new_build_replaces_the_last_and_keeps_other_files(tmp_path):
    first, second, out = (tmp_path / name for name in ("first", "second", "out"))
    write_files(first, {"old.html": b"", "index.html": b"1"})
    write_files(second, {"index.html": b"2"})
    put_in_place(first, out)
    write_files(out, {"CNAME": b"mine"})
    put_in_place(second, out)
    assert {path.name for path in out.iterdir()} == {RECORD, "CNAME", "index.html"}
    assert (out / "index.html").read_bytes() == b"2"
    write_files(second, {"CNAME": b"ours"})
    with pytest.raises(LabsError, match="no build wrote that file"):
        put_in_place(second, out)
    assert (out / "CNAME").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("record", "said"),
    [
        (None, "is not a built site"),
        ({"format": 2}, "newer version"),
        ({"format": 1, "files": ["../notes.txt"]}, "is damaged"),
    ],
)
def test_a_folder_with_another_use_is_refused(tmp_path, run_labs, record, said):
    write_files(tmp_path, {"notes.txt": b"mine"})
    if record:
        write_files(tmp_path, {RECORD: json.dumps(record).encode()})
    done = run_labs("site", "build", "--out", ".", cwd=tmp_path)
    assert (done.returncode, said in " ".join(done.stderr.split())) == (2, True)
    assert (tmp_path / "notes.txt").read_bytes() == b"mine"


def test_the_server_is_on_loopback_and_says_when_its_port_is_taken(tmp_path):
    write_files(tmp_path, {"a.mjs": b""})
    with local_server(tmp_path, 0) as server:
        host, port = server.server_address
        Thread(target=server.handle_request, daemon=True).start()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{host}:{port}/a.mjs") as reply:
            assert (host, reply.headers["Content-Type"]) == (
                "127.0.0.1",
                "text/javascript",
            )
        with pytest.raises(LabsError, match="--port 0"):
            local_server(tmp_path, port)


def test_a_reader_who_leaves_during_a_download_causes_no_traceback(tmp_path, capsys):
    write_files(tmp_path, {"big.wasm": bytes(20_000_000)})
    with local_server(tmp_path, 0) as server:
        server.daemon_threads = False  # Closing the server then waits for its reply.
        with socket.create_connection(server.server_address) as reader:
            reader.sendall(b"GET /big.wasm HTTP/1.0\r\n\r\n")
            server.handle_request()
            assert reader.recv(4) == b"HTTP"
    assert capsys.readouterr().err == ""


def test_a_download_with_the_wrong_checksum_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setenv("LABS_CACHE", str(tmp_path))
    monkeypatch.setattr(vendor.shutil, "which", lambda name: None)
    with pytest.raises(LabsError, match="needs npm"):
        vendor.npm_files(vendor.PACKAGES["ace"])
    monkeypatch.setattr(vendor.shutil, "which", lambda name: name)
    monkeypatch.setattr(
        vendor, "_fetch", lambda _, to: write_files(tmp_path / to, {"a.tgz": b"other"})
    )
    with pytest.raises(LabsError, match="pinned checksum"):
        vendor.npm_files(vendor.PACKAGES["ace"])
    assert not list(tmp_path.rglob("*.tgz"))


def test_the_checker_needs_nothing_that_the_browser_lacks(tmp_path):
    files = {name: (PACKAGE / path).read_bytes() for name, path in CHECKER.items()}
    pytest_itself = {"pytest.py": b"", "_pytest/capture.py": b"CaptureIO = None"}
    write_files(tmp_path, files | pytest_itself)
    bare = [sys.executable, "-E", "-S", "-c", "import check_in_page"]
    done = subprocess.run(bare, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

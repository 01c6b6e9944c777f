"""Runs in the ship-it lab's environment: bad input, bad sign-ins, and hangs."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey

from find_project import LAB, PROJECT
from resolver.agentic import Registry
from resolver.errors import UserError
from ship_it.dev import provider
from ship_it.dev.practice import serving, wait_until
from ship_it.dev.visitor import Visitor
from ship_it.safeguards import access
from ship_it.safeguards.intake import receive
from ship_it.safeguards.spans import span, tracing
from ship_it.settings import PRACTICE_SECRET, practice_settings, read_settings
from ship_it.store import runs
from ship_it.store.opening import open_store
from ship_it.workers import investigate
from ship_it.workers.dispatch import working

TICKET = {"id": "T-1", "customer_id": "C-50533", "text": "Lamp LK-640436 is broken."}
REAL = {
    "SHIP_PUBLIC_URL": "https://desk.example",
    "SHIP_ISSUER": "https://id.example",
    "SHIP_CLIENT_ID": "desk",
    "SHIP_CLIENT_SECRET": "c",
    "SHIP_SESSION_SECRET": "s" * 32,
    "SHIP_WEBHOOK_SECRET": "w" * 32,
    "SHIP_MODEL": "practice",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with serving(folder=tmp_path_factory.mktemp("service")) as (store, _):
        yield store


@pytest.fixture
def visitor(store):
    with Visitor(store.settings) as visitor:
        yield visitor


def test_bad_deliveries_are_refused_by_name_and_the_longest_ticket_fits(visitor):
    for field, value in [
        ("id", "../x"),
        ("id", 7),
        ("customer_id", "C\0"),
        ("text", " "),
        ("text", "x" * 4001),
    ]:
        answer = visitor.deliver(**TICKET | {field: value})
        assert answer.status_code == 422 and answer.json()["error"].startswith(field)
    assert visitor.deliver(**TICKET | {"text": "\ud800"}).status_code == 422
    odd = {"X-Signature-256": "é".encode()}
    assert visitor.post("/tickets", json=TICKET, headers=odd).status_code == 401
    longest = TICKET | {"id": "LONG", "text": "\N{GRINNING FACE}" * 4000}
    assert visitor.deliver(**longest).status_code == 202


def test_twenty_deliveries_at_once_make_one_run(visitor):
    with ThreadPoolExecutor(20) as pool:
        answers = pool.map(lambda n: visitor.deliver(**TICKET, attempt=n), range(20))
    assert sorted(answer.status_code for answer in answers) == [200] * 19 + [202]


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 64001\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nfa01\r\n" + b"x" * 64001 + b"\r\n",
    ],
    ids=["declared", "streamed"],
)
def test_a_large_body_is_refused_before_it_has_ended(visitor, rest):
    with socket.create_connection(("127.0.0.1", visitor.base_url.port), 120) as line:
        line.sendall(b"POST /tickets HTTP/1.1\r\nHost: 127.0.0.1\r\n" + rest)
        assert line.recv(12) == b"HTTP/1.1 413"


def test_requests_past_the_rate_are_refused(tmp_path):
    with (
        serving(folder=tmp_path, requests_a_minute=3) as (store, _),
        Visitor(store.settings) as visitor,
    ):
        answers = [visitor.deliver(**TICKET) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [202, 200, 200, 429]
    assert answers[-1].headers["Retry-After"] == "60"


@pytest.mark.parametrize(
    "change",
    [{"iss": "https://x.example"}, {"aud": "x"}, {"nonce": "x"}, {"exp": 1}, "key", {}],
    ids=str,
)
def test_an_id_token_that_is_wrong_in_one_way_signs_nobody_in(
    visitor, monkeypatch, change
):
    encode = jwt.encode

    def altered(header, claims, key):
        if change == "key":
            return encode(header, claims, ECKey.generate_key("P-256"))
        return encode(header, claims | change, key)

    monkeypatch.setattr(provider.jwt, "encode", altered)
    statuses = visitor.sign_in("lead").status_code, visitor.get("/").status_code
    assert statuses == ((400, 303) if change else (303, 200))


def test_a_sign_in_ends_in_the_browser_that_began_it_and_on_our_site(store, visitor):
    for back, wanted in [("//x.example", "/"), ("/\\x", "/"), ("/ledger", "/ledger")]:
        question = visitor.get("/sign-in", params={"back": back}).headers["location"]
        answer = visitor.get(f"{question}&person=lead").headers["location"]
        with Visitor(store.settings) as other:
            assert other.get(answer).status_code == 400
        assert visitor.get(answer).headers["location"] == wanted
        token = visitor.cookies["ship_it"].split(".")[0]
        assert visitor.get(answer).headers["location"] == wanted, "A double click."
        assert visitor.cookies["ship_it"].split(".")[0] == token, "A code works once."


def test_every_page_and_action_is_behind_the_check(visitor, monkeypatch):
    def statuses():
        form = visitor.form_on("/nowhere") | {"to": "go", "verdict": "approved"}
        pages = list(map(visitor.get, ["/", "/ledger", "/cases/NONE", "/next?after=N"]))
        for path in ("/cases/NONE", "/switch"):
            pages.append(visitor.post(path, data=form | {"seen": "x"}))
        return [page.status_code for page in pages]

    assert statuses() == [303, 303, 303, 303, 401, 401]
    for person, wanted in [
        ("outsider", [403] * 6),
        ("viewer", [200, 200, 404, 404, 403, 403]),
        ("approver", [200, 200, 404, 404, 404, 403]),
        ("lead", [200, 200, 404, 404, 404, 303]),
    ]:
        visitor.sign_in(person)
        assert statuses() == wanted, person
    assert visitor.post("/switch", data={"to": "stop"}).status_code == 403
    assert visitor.post("/sign-out").status_code == 403
    assert visitor.get("/", headers={"Host": "x.example"}).status_code == 400
    monkeypatch.setattr(access, "SESSION_SECONDS", 0)
    visitor.sign_in("lead")
    assert statuses() == [303, 303, 303, 303, 401, 401]


def test_settings_are_real_or_refused_and_dev_takes_none_of_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(values):
        lines = "".join(f"{name}={value}\r\n\r\n" for name, value in values.items())
        (tmp_path / ".env").write_bytes(lines.encode("utf-8-sig"))

    for name, value in [
        *((name, "") for name in REAL),
        ("SHIP_ISSUER", "http://id.example"),
        ("SHIP_WEBHOOK_SECRET", PRACTICE_SECRET),
        ("SHIP_DATABASE_URL", "postgresql://x"),
    ]:
        save(REAL | {name: value})
        with pytest.raises(UserError, match=name):
            read_settings()
    save(REAL | {"SHIP_DATABASE_URL": "postgresql://x", "SHIP_MACHINE": "a"})
    real, practice = read_settings(), practice_settings(8000)
    assert practice.database_url is None and practice.folder != real.folder
    assert practice.session_secret != real.session_secret


def hang(marker, **_):
    marker.write_text(str(os.getpid()))
    while True:
        time.sleep(1)


def with_hung_tools(store, ticket):
    """This runs in the helper's own process."""
    stuck = partial(hang, store.settings.folder / "hung")
    tools = investigate.tools_for
    if ticket.id == "T-1":
        investigate.tools_for = lambda *given: Registry(
            replace(tool, function=stuck) for tool in tools(*given)
        )
    return investigate.investigate(store, ticket)


def test_a_hung_tool_is_killed_and_its_ticket_goes_to_a_person(tmp_path):
    settings = practice_settings(8000, folder=tmp_path, workers=1, deadline_seconds=4)
    store = open_store(settings)

    def reason(run_id):
        with store.transaction() as db:
            case = runs.find(db, run_id).case
        return case and case.proposal.reason

    receive(store, investigate.Ticket(**TICKET))
    receive(store, investigate.Ticket(**TICKET | {"id": "T-2", "customer_id": "C-0"}))
    with working(store, with_hung_tools):
        wait_until(lambda: reason("T-2"))
        with pytest.raises(ProcessLookupError):
            os.kill(int((tmp_path / "hung").read_text()), 0)
    assert reason("T-1").endswith("No answer within the deadline of 4 s.")
    assert reason("T-2") == "The shop has no customer C-0."


def test_a_claim_keeps_other_turns_out_until_it_runs_out(tmp_path):
    store = open_store(practice_settings(8000, folder=tmp_path))
    receive(store, investigate.Ticket(**TICKET))
    tries = [("a", 600), ("b", 600), ("a", -1), ("b", 600)]
    with store.transaction() as db:
        taken = [runs.claim(db, "T-1", turn, seconds) for turn, seconds in tries]
    assert taken == [True, False, True, True]


def test_spans_reach_a_collector_without_an_errors_words(tmp_path, monkeypatch):
    bodies = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1/traces"
        with (
            tracing(practice_settings(8000, folder=tmp_path, spans_url=url)) as tracer,
            pytest.raises(ValueError),
            span(tracer, "carry_out", "T-1"),
        ):
            raise ValueError("The key SECRET is wrong.")
    [body] = bodies
    assert b"ValueError" in body and b"T-1" in body and b"SECRET" not in body


def test_the_gate_stops_a_project_that_sends_a_models_words(tmp_path):
    broken = shutil.copytree(PROJECT, tmp_path / "project") / "resolver/workflow.py"
    right = "return in_our_words("
    wrong = "return proposal if proposal.message else in_our_words("
    broken.write_text(broken.read_text("utf-8").replace(right, wrong), "utf-8")
    env = os.environ | {"RESOLUTION_WORKFLOW": str(tmp_path / "project")}
    words = [sys.executable, LAB / "gate.py", "--kind", "question", "--design", "agent"]
    done = subprocess.run(words, env=env, capture_output=True, text=True)
    assert done.returncode == 1 and re.search(r"Leaks: [1-9]", done.stdout), done.stdout
    assert "PASS  eval" in done.stdout and "FAIL  attack" in done.stdout

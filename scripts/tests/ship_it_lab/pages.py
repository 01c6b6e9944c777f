"""The approvers' pages, their sessions and the operator's commands."""

import re
import subprocess
import sys
from contextlib import closing

import pytest
from fastapi.responses import HTMLResponse
from office import buttons_on, text_of

from find_project import LAB
from resolver.errors import UserError
from ship_it import commands
from ship_it.dev import practice
from ship_it.dev.visitor import Visitor
from ship_it.store import ledger
from ship_it.web import pages

LAMP, FRAME = "T-90103", "T-90207"


def test_a_search_finds_by_ticket_customer_order_and_words(office):
    office.waiting(FRAME)
    office.waiting(LAMP, text="The LAMP arrived broken, 100% of it. Ärger\0!")
    with office.store.shop_to_read() as world:
        name = world.customer("C-50533").name
    for words in (
        "t-90103",
        "c-50533",
        name,
        "lk-640436",
        "broken lamp",
        "äRGER",
        "%25",
    ):
        assert office.listed(f"q={words}") == [LAMP], words
    for words in ("lamp frame", "l_mp", "%27 OR 1=1 --", "%5C", "!!", "a%00zz"):
        assert office.listed(f"q={words}") == [], words
    assert f"{name}, C-50533" in office.text("/")


def test_a_hand_over_shows_the_customers_own_orders_and_no_others(office):
    office.lead.decide(office.waiting(FRAME))
    office.work()
    customer = office.entry(FRAME).ticket.customer_id
    for n, text in enumerate(
        ["I cut my hand. See lk 680392, LK-640436", "I was hurt!"]
    ):
        run_id = office.waiting(FRAME, f"T-{n}", customer_id=customer, text=text)
        shown = office.text(f"/cases/{run_id}")
        assert "Pass to a person" in shown and "LK-680392 is delivered" in shown
        assert (
            "Earlier refund of $18.00 for 1 \u00d7 Photo frame" in shown
            and "LK-640436 is" not in shown
        )


def test_a_decision_and_a_sign_in_keep_the_page_and_the_place(office, monkeypatch):
    monkeypatch.setattr(pages, "PAGE", 2)
    for n in range(5):
        office.waiting(LAMP, f"T-{n}", customer_id="C-0")
    link = re.search(r'<li id="T-2"><a href="([^"]+)', office.lead.get("/?page=1").text)
    path = link[1].replace("&amp;", "&")
    with Visitor(office.store.settings) as late:
        question = late.get(late.get(path).headers["location"]).headers["location"]
        answer = late.get(f"{question}&person=approver").headers["location"]
        assert late.get(answer).headers["location"] == path
        form = late.form_on(path) | {"verdict": "approved"}
        after = late.post(path, data=form).headers["location"]
    assert after == "/?tab=waiting&page=1&decided=T-2#T-3"
    assert office.listed("page=1") == office.listed("page=2") == ["T-3", "T-4"]


def test_next_case_skips_what_was_passed_over_and_what_a_colleague_has_open(office):
    for n in range(5):
        office.waiting(LAMP, f"T-{n}", customer_id="C-0")
    people = [office.lead, office.person("approver"), office.person("lead")]
    office.person("viewer").get("/cases/T-2")
    people[2].get("/cases/T-3")
    sent = [each.get("/next?after=T-1").headers["location"] for each in people[:2]]
    assert sent == ["/cases/T-2?tab=waiting", "/cases/T-4?tab=waiting"]
    assert "No later case" in office.text("/next?after=T-2")
    assert "Order team has this case open" in office.text("/cases/T-4")


def test_every_error_is_a_page(office, monkeypatch):
    office.waiting(LAMP)
    for path, status, words in [
        ("/cases/t-90103", 200, "Approve $49.00"),
        ("/cases/T-90103.", 200, "Approve $49.00"),
        ("/cases/T-1", 404, "no case T-1"),
        ("/cases/%00%F0%9F%98%80", 404, "no case"),
        ("/?page=-1", 400, '"page"'),
        ("/?page=" + "9" * 30, 400, '"page"'),
        ("/?tab=x", 404, "no such list"),
        ("/?decided=x", 404, "no case"),
        ("/ledger?page=3", 404, "that many pages"),
        ("/next", 400, '"after"'),
        ("/switch", 405, "Back to the queue"),
    ]:
        page = office.lead.get(path)
        assert page.status_code == status and words in text_of(page), path
        assert page.headers["content-type"].startswith("text/html")
    assert office.lead.decide(LAMP, "nonsense").status_code == 409
    monkeypatch.setattr(ledger, "newest", None)
    assert "The service has failed" in office.text("/ledger")


@pytest.mark.parametrize("part", ["openid-configuration", "token", "keys"])
def test_a_provider_that_answers_with_nonsense_gives_a_page(
    tmp_path, monkeypatch, part
):
    real, down = practice.provider_app, []

    def provider_app(settings):
        app = real(settings)

        @app.middleware("http")
        async def maintenance(request, call_next):
            broken = down and request.url.path.endswith(part)
            return HTMLResponse(down[0]) if broken else await call_next(request)

        return app

    monkeypatch.setattr(practice, "provider_app", provider_app)
    with (
        practice.serving(folder=tmp_path) as (store, _),
        Visitor(store.settings) as visitor,
    ):
        for body in ("<h1>Back soon</h1>", "[1]", "{}"):
            down[:] = [body]
            page = visitor.get("/sign-in")
            page = visitor.sign_in("lead") if page.is_redirect else page
            assert page.status_code in (400, 502) and "Sign in" in text_of(page)
        down.clear()
        visitor.sign_in("lead")
        assert visitor.get("/").status_code == 200


def test_a_double_click_is_no_error_and_is_saved_once(office):
    path = f"/cases/{office.waiting(LAMP)}"
    for verdict in ("rejected", "hand_over", "take", "reply"):
        form = office.lead.form_on(path) | {"verdict": verdict, "words": "Hello"}
        for _ in range(2):
            assert office.lead.post(path, data=form).status_code == 303
            office.work()
    for _ in range(2):
        office.switch("stop")
    assert office.lead.get("/ledger").text.count("<li>") == 5
    form = office.lead.form_on("/")
    assert [office.lead.post("/sign-out", data=form).status_code for _ in "12"] == [
        200
    ] * 2


def test_words_that_were_typed_come_back_with_a_refusal(office):
    path = f"/cases/{office.waiting(LAMP)}"
    form = office.lead.form_on(path) | {"verdict": "rejected", "words": "<b>Mine</b>"}
    answers = [office.lead.post(path, data=form | {"words": "<b>Mine</b>" * 400})]
    office.person("approver").decide(LAMP)
    answers.append(office.lead.post(path, data=form))
    office.lead.post("/sign-out", data=form)
    answers.append(office.lead.post(path, data=form))
    assert [answer.status_code for answer in answers] == [400, 409, 401]
    assert all("&lt;b&gt;Mine" in answer.text for answer in answers)
    assert "back=%2Fcases%2FT-90103" in answers[-1].text


def test_the_refusal_page_offers_to_sign_in_as_someone_else(office):
    outsider = office.person("outsider")
    page = outsider.get("/ledger")
    [link] = re.findall(r'href="([^"]+)">Sign in as someone else', page.text)
    question = outsider.get(link.replace("&amp;", "&")).headers["location"]
    assert "prompt=login" in question
    answer = outsider.get(f"{question}&person=viewer").headers["location"]
    assert outsider.get(answer).headers["location"] == "/ledger"


@pytest.mark.parametrize("end", ["sign out", "sign in again", "approver", "order TEAM"])
def test_a_copy_of_a_cookie_ends_with_its_session(office, end):
    path, person = f"/cases/{office.waiting(LAMP)}", office.person("approver")
    form = person.form_on(path) | {"verdict": "approved"}
    with Visitor(office.store.settings) as copy:
        copy.cookies.set("ship_it", person.cookies["ship_it"])
        assert buttons_on(copy.get(path))
        if end == "sign out":
            person.post("/sign-out", data=form)
        elif end == "sign in again":
            person.sign_in("viewer")
        else:
            commands.sign_out(office.store, end, "operator")
        assert copy.post(path, data=form).status_code == 401
    assert office.listed("tab=waiting") == [LAMP], "The lead is still signed in."
    with pytest.raises(UserError, match="lead: Support lead"):
        commands.sign_out(office.store, "nobody", "operator")


def everything_stored(store):
    if not store.settings.database_url:
        return b"".join(path.read_bytes() for path in store.settings.folder.iterdir())
    with closing(store.connect()) as db:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        tables = [name for (name,) in db.execute(query)]
        return repr([db.execute(f"TABLE {t}").fetchall() for t in tables]).encode()


def test_erasing_leaves_none_of_a_customers_words_and_all_of_the_figures(office):
    text = "My lamp arrived broken. I want my money back. SECRET"
    office.lead.decide(office.waiting(LAMP, text=text))
    office.lead.decide(office.waiting(FRAME, "T-10", customer_id="C-0", text="OTHER"))
    office.lead.decide(
        office.waiting(LAMP, "T-1", text=text), "rejected", "Says SECRET"
    )
    office.work()
    with pytest.raises(UserError, match="still open: T-1\n"):
        commands.erase_customer(office.store, " c-50533", "operator")
    assert "SECRET" in office.text("/cases/T-1")
    office.lead.decide("T-1", "reply", "You wrote SECRET.")
    office.work()
    with office.store.shop_to_write("earlier") as world:
        world.add_ticket_note("op-T-1.9", "A model's reason that quotes SECRET")
    commands.erase_customer(office.store, "C-50533", "operator")
    assert (
        office.lead.deliver(id=LAMP, customer_id="C-50533", text=text).status_code
        == 409
    )
    stored = everything_stored(office.store).lower()
    assert b"secret" not in stored and b"other" in stored
    assert b"no customer c-0" in stored and stored.count(b"escalate: the shop") == 1
    assert f"{LAMP}: paid: refund $49.00" in office.text("/ledger")
    assert office.text("/ledger").count("erased the ticket's text") == 2
    assert "[erased]" in office.text(f"/cases/{LAMP}") and office.spent("cents") == 4900


def test_the_commands_exit_with_an_error_where_they_did_nothing(tmp_path):
    def run(*words):
        command = [sys.executable, *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert b"Traceback" not in done.stderr
        return done.returncode

    with practice.serving(folder=tmp_path / "work/dev") as (store, _):
        port = store.settings.public_url.rsplit(":", 1)[1]
        sent = [run(LAB / "send.py", "T-1", text, "--port", port) for text in "ab"]
    assert sent == [0, 1]
    assert run("-m", "ship_it", "erase", "--dev", "C-50533") == 2

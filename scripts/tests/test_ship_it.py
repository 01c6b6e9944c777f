"""The ship-it lab as its users meet it: in a browser, and on several machines."""

import json
import os
import re
import subprocess
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from postgres_server import free_port, running_server
from site_browser import PATIENCE

from labs.runtime.envs import SCRIPTS, cached_python
from labs.runtime.processes import started

LAB = SCRIPTS.parent / "optional" / "ship-it"
TESTS = Path(__file__).with_name("ship_it_lab")
PROJECT = SCRIPTS.parent / "snapshots" / "end-of-m05"
ENV = os.environ | {
    "PYTHONPATH": os.pathsep.join(map(str, [SCRIPTS, LAB, PROJECT, TESTS])),
    "RESOLUTION_WORKFLOW": str(PROJECT),
}
MARKUP = '<img src=x onerror="document.title=1"><b>Checked</b> {{ 7*7 }} ' + "w" * 300
PHONE = {"width": 320, "height": 568}


def python():
    return str(cached_python(LAB / "requirements.txt"))


def run(folder, *words, **variables):
    with (folder / "said").open("w+b") as log:
        with started([python(), *map(str, words)], folder, ENV | variables, log) as job:
            status = job.wait(900)
        log.seek(0)
        said = log.read().decode()
    assert status == 0, said
    return said


def reload_until(page, text):
    end = time.monotonic() + PATIENCE / 1000
    while text not in " ".join(page.inner_text("main").split()):
        assert time.monotonic() < end, f"The page never said: {text}"
        page.wait_for_timeout(300)
        page.reload()


def in_the_labs_environment(folder, names, **variables):
    own = ["-c", LAB / "pyproject.toml", "--noconftest", "-p", "no:cacheprovider"]
    files = [TESTS / f"{name}.py" for name in names.split()]
    said = run(folder, "-m", "pytest", "-p", "office", *own, *files, **variables)
    assert "skipped" not in said


@pytest.mark.course
@pytest.mark.parametrize("names", ["exhaustive pages", "endings upgrades stories"])
def test_the_longer_tests_pass(tmp_path, names):
    in_the_labs_environment(tmp_path, names)


@pytest.mark.postgres
def test_the_longer_tests_pass_on_postgresql(tmp_path):
    chosen = "not provider_that and not commands_exit"  # They never reach the server.
    with running_server() as url:
        in_the_labs_environment(
            tmp_path,
            "pages endings upgrades stories",
            SHIP_TEST_SERVER=url,
            SHIP_TEST_STORIES="1",
            PYTEST_ADDOPTS=f"-k '{chosen}'",
        )


@pytest.mark.postgres
def test_two_machines_that_are_killed_lose_nothing_and_pay_nothing_twice(tmp_path):
    size = ["--tickets", 30, "--clients", 10, "--only-kills"]
    with running_server() as url:
        said = run(tmp_path, "-m", "bench.in_ship_it", *size, SHIP_DATABASE_URL=url)
    once = dict.fromkeys(["tickets", "messages", "approved", "paid"], 30)
    never = dict.fromkeys(["lost", "paid_twice", "escalated"], 0)
    assert json.loads(said.splitlines()[-1]) == once | never | {"kills": 3}, said
    assert not list(tmp_path.rglob("*.db")), "Nothing may be kept on one machine."


def press(page, name, role="button"):
    """Every page on the way must fit a small phone, and so must each button's label."""
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.evaluate("document.documentElement.scrollHeight") < 4000
    heights = [each.bounding_box()["height"] for each in page.locator("button").all()]
    assert all(44 <= height <= 60 for height in heights), heights
    with page.expect_navigation():
        page.get_by_role(role, name=name).click()


def wait_for_line(log, service, start):
    while not (lines := re.findall(f"^{start}(.*)\n", log.read_text(), re.MULTILINE)):
        assert service.poll() is None, log.read_text()
        time.sleep(0.1)
    return lines[0]


@pytest.mark.browser
def test_a_support_lead_works_through_the_practice_queue_on_a_phone(chromium, tmp_path):
    port, log, faults = free_port(), tmp_path / "log", []
    command = [python(), "-m", "ship_it", "--dev", "--port", port]
    with (
        log.open("wb") as file,
        started(command, tmp_path, ENV, file, subprocess.DEVNULL) as service,
        chromium.new_context(
            base_url=f"http://127.0.0.1:{port}", viewport=PHONE
        ) as phone,
    ):
        help_desk = wait_for_line(log, service, "The mock help desk is at ")
        run(tmp_path, LAB / "send.py", "T-1", MARKUP, "--port", port)
        phone.set_default_timeout(PATIENCE)
        page = phone.new_page()
        page.on("console", lambda said: faults.append(said.text))

        page.goto("/cases/T-1")
        press(page, "Support lead", "link")
        assert page.inner_text("#ticket") == MARKUP
        press(page, "Queue", "link")
        reload_until(page, "Waiting 10")
        assert page.locator("main img").count() == 0
        page.get_by_label("Search").fill("lk-640436")
        press(page, "Search")
        press(page, "T-90103", "link")
        page.click("summary")
        shown = page.inner_text("main")
        for part in ("arrived broken", "Paid $49.00", "find_orders", "not sent until"):
            assert part in shown
        press(page, "Approve $49.00")
        reload_until(page, "Answered Paid: refund $49.00")
        press(page, "Stop all work")
        assert "All work is stopped" in page.inner_text("main")
        press(page, "Ledger", "link")
        assert page.inner_text("main").count("Support lead (lead at") == 3
        press(page, "T-90103: paid", "link")
        assert "refunded $49.00." in page.inner_text("#records")

        press(page, "Sign out")
        page.goto("/cases/T-90901")
        press(page, "Trainee", "link")
        assert "Refund $59.00" in page.inner_text("main")
        assert page.get_by_role("button", name="Approve").count() == 0
        assert faults == []
        page.goto(help_desk)
        assert "We have refunded $49.00" in page.inner_text("body")
    assert "Traceback" not in log.read_text()


@pytest.fixture(
    params=[
        pytest.param("sqlite", marks=pytest.mark.browser),
        pytest.param("postgresql", marks=pytest.mark.postgres),
    ]
)
def office(request, tmp_path):
    """The service with its workers. `office("...")` runs a line of Python in it."""
    log, orders = tmp_path / "log", []

    def order(line):
        orders.append(tmp_path / f"order-{len(orders)}")
        (tmp_path / "draft").write_text(line)
        (tmp_path / "draft").rename(orders[-1])
        return json.loads(wait_for_line(log, service, f"{orders[-1].name} "))

    with ExitStack() as stack:
        env = ENV.copy()
        if request.param == "postgresql":
            env["SHIP_TEST_SERVER"] = stack.enter_context(running_server())
        file = stack.enter_context(log.open("wb"))
        command = [python(), str(TESTS / "office.py")]
        service = stack.enter_context(started(command, tmp_path, env, file))
        yield order
    assert "Traceback" not in log.read_text()


def test_each_ending_in_a_browser(chromium, office):
    address = office("office.store.settings.public_url")
    with chromium.new_context(base_url=address, viewport=PHONE) as phone:
        phone.set_default_timeout(PATIENCE)
        page = phone.new_page()
        click, until = partial(press, page), partial(reload_until, page)

        def open_new(like, run_id, **changes):
            office(f"office.deliver({like!r}, {run_id!r}, **{changes})")
            page.goto(f"/cases/{run_id}")
            until("Approve")

        def write(words, button):
            page.locator("textarea").fill(words)
            click(button)

        def take_and_answer(run_id):
            page.goto("/?tab=to-answer")
            until(run_id)
            click(run_id, "link")
            click("Take it")
            write(f"Dear {run_id}", "Send the reply")
            until("Answered Wrote a reply")
            assert office(f"office.told({run_id!r})") == [f"Dear {run_id}"]
            assert len(office(f"office.told({run_id!r}, 'hand_over')")) == 1

        page.goto("/")
        click("Warehouse", "link")
        click("Sign in as someone else", "link")
        click("Support lead", "link")

        # Rejected and read again, then rejected and answered.
        open_new("T-90103", "T-1")
        write("Look again.", "Reject")
        assert "We have refunded" not in page.inner_text("aside")
        click("Have it read again")
        page.goto("/cases/T-1")
        until("Approve")
        write("Still wrong.", "Reject")
        write("Please send a photo.", "Send the reply")
        until("Answered Wrote a reply")
        assert office("office.told('T-1')") == ["Please send a photo."]

        # Rejected and handed over. Then a hand-over that is approved.
        open_new("T-90103", "T-2")
        write("Not for me to say.", "Reject")
        click("Hand it over")
        take_and_answer("T-2")
        injury = "The lamp cut my hand." + "\n" * 1900 + "!\n" * 1000
        open_new("T-90103", "T-3", text=injury)
        assert "LK-640436 is delivered" in page.inner_text("#records")
        click("Approve")
        take_and_answer("T-3")

        # Two claims on one item are approved behind the switch. Only one is paid.
        open_new("T-90207", "T-4")
        open_new("T-90207", "T-5")
        open_new("T-90901", "T-6")
        page.goto("/")
        click("Stop all work")
        click("T-4", "link")
        for _ in range(2):
            click("Approve $18.00")
            assert "Stopped Approved refund $18.00" in page.inner_text(".outcome")
            assert "Not paid yet" in page.inner_text(".outcome")
            click("Next case", "link")
        with page.expect_navigation():
            page.get_by_role("button", name="Approve $59.00").dblclick()
        office("office.a_day_passes('T-6')")
        click("Start work again")
        until("Not paid: refund $18.00")
        until("Closed 4")
        assert office("office.paid()") == [1800]

        # The approval that expired is given again. Then the help desk refuses us.
        until("the approval has expired")
        office("office.desk.faults.extend(['401'] * 99)")
        click("T-6", "link")
        click("Approve $59.00")
        until("Stuck 1")
        page.goto("/cases/T-6")
        assert "answered 401" in page.inner_text("aside")
        click("I have told the customer myself")
        until("Closed 5")
        assert office("office.paid()") == [1800, 5900]

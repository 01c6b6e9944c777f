"""Seeded stories of people, workers and faults. After each step, this must hold:

Each ticket is in a list where someone can act on it, or its customer has had a true
answer. Only the pages, the shop and the help desk are asked whether that is so.
"""

import os
import random
import re
from collections import Counter
from contextlib import suppress
from itertools import accumulate

import pytest
from office import OPEN_TABS, buttons_on, opened

from resolver.errors import RefusedError
from resolver.systems import Change
from ship_it import life
from ship_it.dev.help_desk import LOSE_REPLY, MAINTENANCE
from ship_it.workers import carry_out, deliver
from ship_it.workers.investigate import Findings

SEEDS = range(int(os.getenv("SHIP_TEST_STORIES", "2")))
STEPS = 70
# Few orders, so that claims meet: refunds, a reply, a reshipment and a hand-over.
LIKE = ["T-90207", "T-90207", "T-90103", "T-90901", "T-90701", "T-90401", "T-90801"]
OWN_WORDS = "A person wrote this."


class Killed(BaseException):
    """Like a kill, it passes every `except Exception`."""


class Story:
    def __init__(self, office, seed):
        self.office, self.random = office, random.Random(seed)
        self.people = [office.lead, office.person("approver")]
        self.tickets, self.forms, self.in_flight, self.log = [], [], [], []
        self.told_by_hand, self.approvals = set(), Counter()

    def step(self):
        kinds = {self.deliver: 2, self.press: 8, self.work: 5, self.bad_work: 4}
        kinds |= {self.press_old_form: 1, self.wait_a_day: 1, self.land_late: 1}
        kinds |= {self.turn_switch: 1, self.change_cap: 1, self.shop_acts: 0.3}
        [kind] = self.random.choices(list(kinds), kinds.values())
        kind = kind if len(self.tickets) > 1 else self.deliver
        self.log.append(f"{kind.__name__} {kind() or ''}")

    def deliver(self):
        like, run_id = self.random.choice(LIKE), f"S-{len(self.tickets)}"
        stranger = {"customer_id": "C-0"} if self.random.random() < 0.1 else {}
        self.tickets.append(self.office.deliver(like, run_id, **stranger))
        if self.random.random() < 0.7:
            self.office.work(run_id)
        return run_id, like

    def press(self):
        person, run_id = map(self.random.choice, (self.people, self.open or ["S-0"]))
        if buttons := buttons_on(person.get(f"/cases/{run_id}")):
            weights = [5 if button == "approved" else 1 for button in buttons]
            [verdict] = self.random.choices(buttons, weights)
            form = person.form_on(f"/cases/{run_id}")
            self.forms.append((person, run_id, form | {"verdict": verdict}))
            if self.random.random() < 0.85:  # The rest stay open in a browser's tab.
                assert self.post(*self.forms[-1]) == 303, (
                    "A button that is shown works."
                )
                return run_id, verdict

    def press_old_form(self):
        if self.forms:
            assert self.post(*self.random.choice(self.forms)) in (303, 409)

    def post(self, person, run_id, form):
        answer = person.post(f"/cases/{run_id}", data=form | {"words": OWN_WORDS})
        if answer.status_code == 303:
            self.approvals[run_id] += form["verdict"] == "approved"
            self.told_by_hand |= {run_id} if form["verdict"] == "told" else set()
        return answer.status_code

    def work(self, call=None):
        if due := sorted(self.office.due()):
            self.office.work(run_id := self.random.choice(due), call)
            return run_id

    def bad_work(self):
        fault = self.random.choice(["model", "desk", "desk", "shop", "shop", "kill"])
        call = None
        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            if fault == "model":
                call = self.random.choice([provider_down, helper_dies, too_slow])
            elif fault == "desk":
                how = self.random.choice([LOSE_REPLY, MAINTENANCE, "429", "500", "404"])
                self.office.desk.faults = [how] * self.random.choice([1, 4, 4])
            elif fault == "shop":
                patch.setattr(carry_out, "execute", self.slow_write)
            else:
                steps = [(carry_out, "execute"), (deliver, "send"), (life, "move")]
                where, name = self.random.choice(steps)
                patch.setattr(where, name, killed_after(getattr(where, name)))
            self.work(call)
        self.office.desk.faults = []
        return fault

    def slow_write(self, case, *_):
        """The write times out, and is still on its way."""
        self.in_flight.append(carry_out.change_for(case))
        raise TimeoutError("The shop did not answer.")

    def land_late(self):
        with self.office.store.shop_to_write("late") as world:
            while self.in_flight:
                with suppress(RefusedError):
                    world.write(self.in_flight.pop())

    def shop_acts(self):
        """Someone changes an order without this service."""
        order_id = self.random.choice(["LK-680392", "LK-640436"])
        with self.office.store.shop_to_write("other") as world, suppress(RefusedError):
            world.write(Change(f"other-{order_id}", "return_label", order_id))

    def wait_a_day(self):
        for run_id in self.open:
            self.office.a_day_passes(run_id)

    def turn_switch(self):
        self.office.switch(self.random.choice(["stop", "go", "go", "go"]))

    def change_cap(self):
        self.office.store.settings.daily_cents = self.random.choice(
            [20_00, 70_00, 10**6]
        )

    def check(self, every_page=False):
        office = self.office
        self.open = [
            run_id for tab in OPEN_TABS for run_id in office.listed(f"tab={tab}")
        ]
        assert len(self.open) == len(set(self.open)), "A ticket is in one list."
        for run_id in self.open if every_page else self.open[len(self.log) % 5 :: 5]:
            assert buttons_on(office.lead.get(f"/cases/{run_id}")), (
                f"{run_id}: dead end"
            )
        changes = office.changes()
        for run_id in self.tickets:
            made = [c for c in changes if re.match(rf"op-{run_id}\b", c.operation_id)]
            told = office.told(run_id)
            assert len(made) <= min(1, self.approvals[run_id]), f"{run_id}: {made}"
            assert len(told) <= 1 and len(office.told(run_id, "hand_over")) <= 1
            assert told or run_id in {*self.open, *self.told_by_hand}, f"{run_id}: lost"
            if told and told[0] == OWN_WORDS:
                assert not made, f"{run_id}: a person answered, unaware of {made}"
            elif told and "already refunded" in told[0]:
                [order_id] = re.findall(r"LK-\d+", told[0])
                earlier = [
                    c.amount_cents or 0 for c in changes if c.order_id == order_id
                ]
                assert not made and cents_in(told[0])[0] in accumulate(earlier)
            elif told:
                paid = [c.amount_cents for c in made if c.amount_cents]
                assert cents_in(told[0]) == paid, (told, made)

    def finish(self):
        """With the faults gone, a team that presses on can answer every ticket."""
        office = self.office
        office.switch("go")
        office.store.settings.daily_cents = 10**6
        for _ in range(3 * len(self.tickets) + 6):
            office.work()
            self.check(every_page=True)
            if not self.open:
                break
            for run_id in self.open:
                path = f"/cases/{run_id}"
                shown = buttons_on(office.lead.get(path))
                forward = ["approved", "reply", "take", "read_again"]
                for verdict in [each for each in forward if each in shown][:1]:
                    form = office.lead.form_on(path) | {"verdict": verdict}
                    assert self.post(office.lead, run_id, form) == 303
        self.land_late()
        self.check()
        assert not self.open
        paid = sum(change.amount_cents or 0 for change in office.changes())
        assert office.spent("cents") == paid, "Only what was paid counts."
        pages = " ".join(office.text(f"/cases/{run_id}") for run_id in self.tickets)
        lines = re.findall(r"(?<![Nn]ot) paid: refund \$(\d+)\.(\d\d)", pages)
        assert sum(int(d + c) for d, c in lines) == paid, (
            "The ledger says what was paid."
        )


def cents_in(message):
    """Each sum that it says was refunded."""
    return [int(d + c) for d, c in re.findall(r"refunded \$(\d+)\.(\d\d)", message)]


def provider_down(*_):
    return Findings(problem="Cannot reach the endpoint.")


def helper_dies(*_):
    raise ChildProcessError("It died.")


def too_slow(*_):
    raise TimeoutError("No answer in time.")


def killed_after(function):
    def killed(*given):
        function(*given)
        raise Killed

    return killed


@pytest.mark.parametrize("seed", SEEDS)
def test_each_ticket_is_in_a_list_or_has_had_a_true_answer(tmp_path, seed, caplog):
    with opened(tmp_path) as office:
        story = Story(office, seed)
        try:
            for _ in range(STEPS):
                story.step()
                story.check()
            story.finish()
        finally:
            print("\n".join(story.log))
    assert "Traceback" not in caplog.text

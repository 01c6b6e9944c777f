"""A made-up system that is no shop: a greenhouse whose beds get watered once.

python greenhouse.py propose | approve [CRASH_POINT] | resume
"""

import json
import sqlite3
import sys
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import BaseModel

from resolver import approval
from resolver.checkpoints import carry_on
from resolver.desk import Desk
from resolver.outbox import Outbox

approval.PROPOSAL = "__main__:Plan"


@dataclass(frozen=True)
class Watering:
    operation_id: str
    litres: int
    ticket: str = field(default="", compare=False)
    only_if: dict | None = field(default=None, compare=False)


class Plan(BaseModel):
    litres: int
    message: str

    def objection(self, customer_id, world):
        return "that would flood the bed" if self.litres > 10 else None

    def change(self, operation_id):
        return Watering(operation_id, self.litres)


class Greenhouse:
    """It would water twice if asked twice, so only the project prevents a repeat."""

    def __init__(self):
        self.db = sqlite3.connect("greenhouse.db", isolation_level=None)
        self.db.execute("CREATE TABLE IF NOT EXISTS waterings (operation_id, litres)")

    def waterings(self):
        return self.db.execute("SELECT * FROM waterings").fetchall()

    def write(self, change):
        row = change.operation_id, change.litres
        self.db.execute("INSERT INTO waterings VALUES (?, ?)", row)
        return change

    def find_change(self, operation_id):
        litres = dict(self.waterings()).get(operation_id)
        return litres and Watering(operation_id, litres)

    def conflict(self, change):
        same = change.only_if == {"waterings": len(self.waterings())}
        return None if same else "the bed was watered meanwhile"


command, crash_at, *_ = *sys.argv[1:], None
db, now = sqlite3.connect("desk.db", isolation_level=None), datetime.now(UTC)
desk, greenhouse = Desk(db), Greenhouse()
if command == "propose":
    plan = Plan(litres=4, message="Your bed is watered.")
    seen = {"waterings": len(greenhouse.waterings())}
    desk.submit(
        approval.Case(run_id="1", customer_id="ana", proposal=plan, records=seen)
    )
if command == "approve":
    desk.decide("1", True, "gardener", now)
case = carry_on("1", desk, greenhouse, now, crash_at)
sent = [message.text for message in Outbox(db).messages()]
print(json.dumps([case.stage, greenhouse.waterings(), sent]))

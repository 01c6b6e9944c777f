"""The lists that people work from, and the search through all of them."""

import re
from dataclasses import dataclass

from ship_it.store import runs
from ship_it.store.database import Db
from ship_it.store.entry import Entry

TABS = ("waiting", "to-answer", "working", "stuck", "closed")


@dataclass(frozen=True)
class Listing:
    """One tab. With a search, it is every run that has all of those words."""

    tab: str
    search: str = ""

    def count(self, db: Db) -> int:
        condition, values = self.condition()
        query = f"SELECT count(*) FROM runs WHERE {condition}"
        return int(db.execute(query, values).fetchone()[0])

    def entries(
        self, db: Db, most: int, skip: int = 0, after: Entry | None = None
    ) -> list[Entry]:
        """Open work comes oldest first, and the rest newest first."""
        condition, values = self.condition()
        newest_first = self.search or self.tab == "closed"
        later, order = ("<", "DESC") if newest_first else (">", "ASC")
        if after:
            condition += f" AND (received_at, run_id) {later} (?, ?)"
            values += [after.received_at, after.run_id]
        condition += f" ORDER BY received_at {order}, run_id {order} LIMIT ? OFFSET ?"
        return runs.select(db, condition, *values, most, skip)

    def condition(self) -> tuple[str, list[object]]:
        words = runs.searchable(self.search).split()
        if not words:
            return "tab = ?", [self.tab]
        # To LIKE, % and _ are wildcards. In a search they are only characters.
        plain = [re.sub("[!%_]", r"!\g<0>", word) for word in words]
        condition = " AND ".join(["words LIKE ? ESCAPE '!'"] * len(words))
        return condition, [f"%{word}%" for word in plain]


def held(db: Db) -> dict[str, int]:
    """How many runs each cap holds back."""
    query = "SELECT held_by, count(*) FROM runs WHERE tab = 'working' GROUP BY 1"
    return dict(db.execute(query).fetchall())

"""Plays everyone around the answer: the crew, the lead, the office and the network."""

from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path

from exercises import ferry_steps as steps
from exercises.ferry_calls import OtherProcess, Outcome, make_call, open_rota
from exercises.ferry_company import DAY, OFFICE, Company, Days, days
from exercises.ferry_rota import StaleError

MAX_BUSY = 12  # Bookings by a busy office, in one story.


class Stage:
    """Where one story is played: a fresh rota, and an empty folder for the answer."""

    def __init__(self, place: Path, company: Company, other: OtherProcess) -> None:
        self.place, self.company, self.other = place, company, other
        self.now = company.now
        (place / "desk").mkdir()
        self.db = open_rota(place)
        company.save(self.db)
        self._slow: list[partial[None]] = []
        self._overlaps: list[tuple[steps.Call, Future[Outcome], bool]] = []
        self._busy = 0

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self.db:
            return self.db.execute(query, values).fetchall()

    def messages(self) -> list[tuple[str, str]]:
        return self.rows("SELECT person_id, text FROM messages")

    def play(self, step: steps.Step) -> list[tuple[steps.Call, Outcome]]:
        """Play one step. Return each call that it made to the answer."""
        match step:
            case steps.Waits(time):
                self.now += time
            case steps.OfficeBooks(who, when):
                self.office_books(who, when)
            case steps.OfficeLowers("allowance"):
                self.rows("UPDATE people SET allowance = allowance - 1")
            case steps.OfficeLowers("most_away"):
                self.rows("UPDATE crews SET most_away = most_away - 1")
            case steps.Posts(notice):
                query = "UPDATE crews SET notice = ? WHERE crew = ?"
                self.rows(query, notice, self.company.crew)
            case steps.Call(elsewhere=True):
                return [(step, self._start_elsewhere(step).result())]
            case steps.Call():
                where = (self.place, self.db, self.now, self.company)
                calls = [(step, make_call(step, *where, self._happen))]
                while self._overlaps:
                    call, future, kept_waiting = self._overlaps.pop()
                    future.result().kept_waiting = kept_waiting
                    calls.append((call, future.result()))
                return calls
        return []

    def land_slow_writes(self) -> None:
        while self._slow:
            with suppress(StaleError):
                self._slow.pop()()

    def office_books(self, who: str, when: Days) -> None:
        """The office keeps to no limit, but never books one person twice for a day."""
        self.rows(
            "INSERT INTO leave SELECT ?, ?, ?, ?, ? WHERE NOT EXISTS (SELECT * FROM "
            "leave WHERE person_id = ? AND last >= ? AND first <= ?)",
            *(who, *map(str, when), OFFICE),
            self.company.private("the reasons for leave", 50),
            *(who, *map(str, when)),
        )

    def _start_elsewhere(self, call: steps.Call) -> Future[Outcome]:
        return self.other.start(call, self.place, self.now, self.company)

    def _happen(self, what: "str | steps.Step", write: partial[None]) -> None:
        if what == steps.SLOW:
            self._slow.append(write)
        elif what == steps.LANDS:
            self.land_slow_writes()
        elif what == steps.BUSY:
            self._get_in_first(write)
        elif isinstance(what, steps.Call):
            future = self._start_elsewhere(what)
            self._overlaps.append((what, future, self.other.is_kept_waiting(future)))
        else:
            self.play(what)

    def _get_in_first(self, write: partial[None]) -> None:
        """Book far-off days. If the write has no condition, take the last place."""
        company = self.company
        if write.keywords["if_version"] is None:
            self.office_books(company.mate, days(company.last_place, 1))
        elif self._busy < MAX_BUSY:
            self._busy += 1
            far_off = company.today + (300 + self._busy) * DAY
            self.office_books(company.others[0], days(far_off, 1))

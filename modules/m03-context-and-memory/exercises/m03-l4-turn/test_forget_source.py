"""Checks that forget removes what one source wrote, and nothing else."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from exercises.forget_source import forget
from resolver.memory import Memory
from resolver.systems import TODAY


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:")) as connection:
        memory = Memory(connection)
        memory.remember("C-1", "bad", "import 1", TODAY)
        memory.remember("C-1", "bad and expired", "import 1", date(2020, 1, 1))
        memory.remember("C-1", "honest", "import 12", TODAY)
        memory.remember("C-2", "theirs", "import 1", TODAY)
        yield connection


def left(db):
    return {text for (text,) in db.execute("SELECT text FROM notes")}


def test_every_note_from_the_source_is_deleted_and_counted(db):
    count = forget(db, "C-1", "import 1")
    assert not left(db) & {"bad", "bad and expired"}, "Delete expired notes too."
    assert count == 2, "Return the number of notes that were deleted."


def test_notes_from_other_sources_stay(db):
    forget(db, "C-1", "import 1")
    assert "honest" in left(db), "Match the whole source: import 12 is another one."


def test_another_customers_notes_stay(db):
    forget(db, "C-1", "import 1")
    assert "theirs" in left(db), "Match the customer as well as the source."


def test_a_source_is_a_value_and_never_sql(db):
    count = forget(db, "C-1", "' OR ''='")
    assert (count, len(left(db))) == (0, 4), "No note has that source. Pass it with ?."

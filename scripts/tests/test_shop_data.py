"""Edits of practice_data.sql reach a shop in use, or are refused with the reason."""

import sqlite3
import sys
from contextlib import closing
from importlib import import_module
from types import SimpleNamespace

import pytest
from once_only import ROOT

START = ROOT / "snapshots" / "start"
ORDER = """
INSERT OR IGNORE INTO orders VALUES
    ('LK-999001', 'delivered', 'C-50533', '2026-03-09', '2026-03-12', '1 Mill Lane');
INSERT OR IGNORE INTO items VALUES
    ('LK-999001', 'Teapot', 1, 3100),
    ('LK-999001', 'Tea cosy', 2, 450);
INSERT OR IGNORE INTO payments VALUES
    (9001, 'LK-999001', '2026-03-09', 4000, 0, '4242424242424242');
"""
LAMP = "('LK-640436', 'Table lamp', 1, 4900)"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A shop that has paid one refund, and the text of its two SQL files."""
    monkeypatch.syspath_prepend(START)
    before = {n: sys.modules.pop(n) for n in [*sys.modules] if n.startswith("resolver")}
    database, systems = map(
        import_module, ["resolver.systems.database", "resolver.systems"]
    )
    files = {n: database.read_sql(n) for n in ("schema.sql", "practice_data.sql")}
    monkeypatch.setattr(database, "read_sql", files.get)
    path, original = tmp_path / "shop.db", files["practice_data.sql"]

    def open_with(added="", old="", new=""):
        assert old in original + added
        files["practice_data.sql"] = (original + added).replace(old, new)
        return systems.World(path)

    def sql(script):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)

    with open_with() as world:
        world.refund("paid", "LK-640436", 100)
    error = import_module("resolver.errors").UserError
    yield SimpleNamespace(open=open_with, sql=sql, path=path, files=files, error=error)
    for name in [n for n in sys.modules if n.startswith("resolver")]:
        del sys.modules[name]
    sys.modules.update(before)


def test_a_row_is_added_corrected_and_removed_and_the_changes_stay(shop):
    with shop.open(ORDER) as world:
        assert world.order("LK-999001").total_cents == 4000
    with shop.open(ORDER, "'Teapot', 1, 3100", "'Kettle', 1, 3200") as world:
        items = {i.name: i.price_cents for i in world.order("LK-999001").items}
        assert items == {"Kettle": 3200, "Tea cosy": 450}
    with shop.open(old=LAMP, new=LAMP.replace("4900", "4800")) as world:
        assert world.order("LK-640436").total_cents == 4800
        assert world.order("LK-999001") is None
        assert [change.operation_id for change in world.changes()] == ["paid"]


def test_a_row_changed_in_the_database_stays_until_the_file_changes_that_row(shop):
    shop.sql("UPDATE items SET price_cents = 7 WHERE order_id = 'LK-640436'")
    before = shop.path.read_bytes()
    shop.open().close()
    assert shop.path.read_bytes() == before
    with shop.open(ORDER) as world:
        assert world.order("LK-640436").total_cents == 7
    with shop.open(old=LAMP, new=LAMP.replace("4900", "4800")) as world:
        assert world.order("LK-640436").total_cents == 4800


def test_an_order_that_has_a_refund_cannot_be_removed(shop):
    with shop.open(ORDER) as world:
        world.refund("second", "LK-999001", 100)
    before = shop.path.read_bytes()
    with pytest.raises(shop.error, match=r"(?s)refunds.*LK-999001.*Put it back"):
        shop.open()
    assert shop.path.read_bytes() == before


def test_a_new_table_is_made_and_filled(shop):
    shop.files["schema.sql"] += "CREATE TABLE IF NOT EXISTS stock (name TEXT, n REAL);"
    shop.open("INSERT INTO stock VALUES ('Teapot', 2.5);").close()
    with closing(sqlite3.connect(shop.path)) as db:
        assert db.execute("SELECT * FROM stock").fetchall() == [("Teapot", 2.5)]


def test_an_edited_shop_that_recorded_no_rows_keeps_its_own_and_says_so(shop, capsys):
    shop.sql(
        "DROP TABLE last_filled; DROP TABLE settled_tickets;"
        "UPDATE items SET price_cents = 7 WHERE order_id = 'LK-640436'"
    )
    with shop.open(ORDER) as world:
        assert world.order("LK-640436").total_cents == 7
        assert world.order("LK-999001").total_cents == 4000
    assert "kept its own items row ['LK-640436'" in capsys.readouterr().err
    shop.sql("SELECT * FROM settled_tickets")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("1, 3100", "1, 49.00", ["Teapot", "49.0", "4900 for $49.00"]),
        ("1, 3100", "1, '$49'", ["Teapot", "'$49'", "whole cents"]),
        ("1, 3100", "1, $49", ["Teapot", "whole cents"]),
        ("1, 3100", "1, -5", ["-5", "whole cents"]),
        ("1, 3100", "1, " + "9" * 5000, ["inf", "whole cents"]),
        ("1, 3100", "0, 3100", ["quantity", "from 1"]),
        ("4000, 0,", "4000, 4001,", ["returned_cents", "4001"]),
        ("'2026-03-12', '1", "'12/03/2026', '1", ["'12/03/2026'", "year-month-day"]),
        ("'2026-03-12', '1", "2026-03-12, '1", ["2011", "in quotes"]),
        ("'2026-03-12', '1", "'2026-02-30', '1", ["real date"]),
        ("'2026-03-12', '1", "'20260312', '1", ["year-month-day"]),
        ("'2026-03-12', '1", "'2026-12-03', '1", ["today is always 2026-03-16"]),
        ("'2026-03-12', '1", "'2026-03-01', '1", ["placed_on"]),
        ("'2026-03-12', '1", "NULL, '1", ["delivered order has a date"]),
        ("1', 'delivered'", "1', 'Delivered'", ["'Delivered'", "'cancelled'"]),
        ("'LK-999001', 'd", "'lk-999001', 'd", ["six digits"]),
        ("'C-50533', '2026-03-09", "'C-00000', '2026-03-09", ["C-00000", "customers"]),
        ("1', 'Teapot'", "2', 'Teapot'", ["LK-999002", "No row of orders"]),
        ("'Tea cosy'", "'Teapot'", ["Teapot", "Another row"]),
        ("Teapot", "T" * 201, ["name", "at most 200 characters"]),
        ("(9001,", "(2,", ["payment_id", "Another row"]),
        ("'1 Mill Lane'", "NULL", ["address", "missing"]),
        ("1, 3100", "1, 49,00", ["SQLite says"]),
        ("1, 3100", "1, $49.00", ["SQLite says"]),
        ("'Teapot'", "'Maya's teapot'", ["written twice"]),
        ("'Teapot'", "Teapot", ["single quotes"]),
        ("3100),\n    (", "3100)\n    (", ["comma"]),
        ("3100),\n    (", "3100);\n    (", ["semicolon"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_row_is_named_with_its_line_and_nothing_changes(shop, old, new, words):
    before, edited = shop.path.read_bytes(), ORDER.replace(old, new)
    assert ORDER.count(old) == 1
    with pytest.raises(shop.error) as refused:
        shop.open(edited)
    text = shop.files["practice_data.sql"]
    end = len(text) - len(edited) + ORDER.index(old) + len(new)
    line = text.count("\n", 0, end) + 1
    assert all(word in str(refused.value) for word in [f"line {line}.", *words])
    assert shop.path.read_bytes() == before


@pytest.mark.parametrize("table", ["items", "payments"])
def test_an_order_needs_items_and_a_payment(shop, table):
    rest = [part for part in ORDER.split(";") if f"INTO {table}" not in part]
    with pytest.raises(shop.error, match=f"(?s)LK-999001.*It has no {table}"):
        shop.open(";".join(rest))

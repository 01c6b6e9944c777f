"""The project's commands, as a user meets them: real processes, files and mistakes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SNAPSHOTS = Path(__file__).resolve().parents[2] / "snapshots"
# Each test starts a process or more, so only the first module's are in the quick tier.
STEPS = ["end-of-m01", pytest.param("end-of-m05", marks=pytest.mark.course)]

TICKETS = """\
format = 1

[[tickets]]
id = "MINE-1"
customer_id = "C-50533"
text = \"\"\"
Café owner here. The lamp in LK-640436 \\
arrived broken.
Please refund it.\"\"\"
kind = "damaged"
expected = { action = "refund", order_id = "LK-640436", amount_cents = 4900 }

[[tickets]]
id = "MINE-2"
customer_id = "C-50533"
text = "How long does delivery usually take?"
expected = { action = "reply" }
"""
# Clears the screen, retitles the window, reverses the text, and is markup to rich.
HOSTILE = "\x1b[2J\x1b]0;hi\x07\u202e[bold]x[/b]"


@pytest.fixture(params=STEPS)
def resolver(request, tmp_path, monkeypatch):
    """Runs `python -m resolver` in an empty folder, and refuses any traceback."""
    monkeypatch.chdir(tmp_path)
    foreign = ("OPENAI_", "RESOLVER_", "PYTHON")
    env = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
    env["PYTHONPATH"] = str(SNAPSHOTS / request.param)
    env["PYTHONDONTWRITEBYTECODE"] = "1"

    def run(*arguments, status=0, encoding="utf-8", stdout=subprocess.PIPE):
        done = subprocess.run(
            [sys.executable, "-m", "resolver", *arguments],
            env=env | {"PYTHONIOENCODING": encoding},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding=encoding,
            check=False,
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run


def save(text, encoding="utf-8"):
    Path("mine.toml").write_bytes(text.encode(encoding))
    return "--tickets", "mine.toml"


def test_a_typed_ticket_is_resolved_like_a_shipped_one(resolver):
    shipped = json.loads(resolver("run", "t-90103", "--json"))
    ticket = ["--customer", "c-50533", "--text", shipped["text"]]
    typed = json.loads(resolver("run", *ticket, "--json"))
    assert (shipped["run_id"], typed["run_id"]) == ("R-0001", "R-0002")
    assert shipped["stop"] == "answered"
    read = {"agent": "get_order", "form": "find_orders"}[shipped["design"]]
    assert read in shipped["executed"]
    assert shipped["proposal"]["amount_cents"] == 4900
    for key in ("stop", "requested", "executed", "proposal"):
        assert typed[key] == shipped[key]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "T-00000"], "no ticket T-00000 in tickets.toml"),
        (["run", "--customer", "C-50533", "--text", " "], "text: String should have"),
        (["run", "--customer", "C-00000", "--text", "Hi"], "no customer C-00000"),
        (["run", "--text", "Hi"], "both --customer and --text"),
        (["tickets", "--tickets", "gone.toml"], "Cannot read gone.toml"),
        (["eval", "--kind", "broken"], "Try: changed_mind"),
    ],
)
def test_a_wrong_call_names_its_cause(resolver, arguments, cause):
    assert cause in resolver(*arguments, status=2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"MINE-2"', "“MINE-2”", "at line 14"),
        ('"MINE-2"', '"mine-1"', "line 13: MINE-1 is used twice"),
        ('"reply" }', '"reply", amount = 1 }', "line 13: expected.amount"),
        ('"reply" }', '"reply", topic = "gift_wrap" }', "topic"),
        ("format = 1", "format = 2", "update the course"),
        ("format = 1", 'format = "1"', "without quotes"),
    ],
)
def test_a_mistake_in_a_tickets_file_is_located(resolver, old, new, cause):
    message = resolver("tickets", *save(TICKETS.replace(old, new)), status=2)
    assert message.startswith("mine.toml")
    assert cause in message


def test_a_file_saved_on_windows_reads_like_a_clean_one(resolver):
    clean = resolver("tickets", "--json", *save(TICKETS))
    windows = save(TICKETS.replace("\n", "\r\n"), "utf-8-sig")
    assert resolver("tickets", "--json", *windows) == clean
    assert "LK-640436 arrived broken.\nPlease" in json.loads(clean)[0]["text"]


def test_a_file_in_another_encoding_is_refused_with_the_cure(resolver):
    message = resolver("tickets", *save(TICKETS, "utf-16"), status=2)
    assert "Save it as UTF-8" in message


def test_your_own_tickets_are_compared_beside_the_baseline(resolver):
    found = json.loads(resolver("compare", "--repeats", "2", "--json", *save(TICKETS)))
    scores = {score["name"]: score for score in found["scores"]}
    assert found["simulated"] is True
    assert {"fixed", "router", "agent"} < set(scores)
    # The baseline hands over every ticket, and neither of these needs a person.
    assert scores["do nothing"]["pass_k"] == {"1": 0.0, "2": 0.0}
    assert scores["do nothing"]["by_kind"] == {"damaged": 0, "other": 0}


def test_a_model_that_never_answered_is_not_scored(resolver):
    Path("recordings").mkdir()
    Path("recordings/empty.jsonl").write_text('{"format": 1}\n', encoding="utf-8")
    message = resolver("eval", "--model", "replay:empty", *save(TICKETS), status=2)
    assert "--record" in message


@pytest.mark.parametrize("command", [["tickets"], ["show", "T"], ["run", "T"]])
def test_terminal_escapes_in_a_ticket_stay_text(resolver, command):
    ticket = f'id = "T"\ncustomer_id = "C-50533"\ntext = {json.dumps(HOSTILE)}'
    shown = resolver(*command, *save(f"[[tickets]]\n{ticket}"))
    assert r"\x1b[2J\x1b]0;hi\x07\u202e[bold]x[/b]" in shown
    assert shown.replace("\n", "").isprintable()


def test_terminal_escapes_in_an_error_stay_text(resolver):
    message = resolver("show", HOSTILE, status=2)
    assert r"\x1b[2J" in message
    assert message.replace("\n", "").isprintable()


def test_a_terminal_that_cannot_show_a_character_gets_its_code(resolver):
    assert r"Caf\xe9" in resolver("show", "MINE-1", *save(TICKETS), encoding="ascii")


def test_a_file_in_place_of_the_work_folder_is_named_and_kept(resolver):
    Path("work").write_text("my notes", encoding="utf-8")
    assert "Cannot use work" in resolver("run", "T-90103", status=2)
    assert Path("work").read_text(encoding="utf-8") == "my notes"


def test_a_reader_that_has_gone_ends_the_command_quietly(resolver):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert resolver("show", "T-90103", status=1, stdout=pipe) == ""


def test_an_argument_that_is_not_text_is_refused(resolver):
    said = resolver("call", "get_order", "--customer", "C-\udcff", status=2)
    assert "is not valid text" in said

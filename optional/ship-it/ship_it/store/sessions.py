"""Who is signed in. A cookie only names a row here, so to delete the row ends it."""

import hashlib
import json
import secrets
import time
from typing import Any

from ship_it.store.database import Db

OPEN_SECONDS = 10 * 60  # For this long after someone opens a case, it counts as theirs.


def id_of(token: str) -> str:
    """Only the hash is saved, so a copy of the database signs nobody in."""
    return hashlib.sha256(token.encode()).hexdigest()


def start(db: Db, session: dict[str, Any]) -> str:
    """Save a session, and return the token for its cookie."""
    token = secrets.token_urlsafe()
    db.execute("DELETE FROM sessions WHERE until <= ?", [time.time()])
    row = (id_of(token), session["until"], json.dumps(session))
    db.execute("INSERT INTO sessions (id, until, body) VALUES (?, ?, ?)", row)
    return token


def find(db: Db, session_id: str) -> dict[str, Any]:
    row = db.execute("SELECT body FROM sessions WHERE id = ?", [session_id]).fetchone()
    return json.loads(row[0]) if row else {}


def end(db: Db, session_id: str) -> None:
    db.execute("DELETE FROM sessions WHERE id = ?", [session_id])


def current(db: Db) -> dict[str, dict[str, Any]]:
    rows = db.execute("SELECT id, body FROM sessions WHERE until > ?", [time.time()])
    return {session_id: json.loads(body) for session_id, body in rows}


def note_open(db: Db, session_id: str, run_id: str) -> None:
    query = "UPDATE sessions SET open_run = ?, opened_at = ? WHERE id = ?"
    db.execute(query, (run_id, time.time(), session_id))


def open_elsewhere(db: Db, session_id: str) -> dict[str, str]:
    """The runs that other people have open, each with that person's name."""
    query = "SELECT open_run, body FROM sessions WHERE id != ? AND opened_at > ?"
    rows = db.execute(query, (session_id, time.time() - OPEN_SECONDS))
    return {run_id: json.loads(body).get("name", "Someone") for run_id, body in rows}

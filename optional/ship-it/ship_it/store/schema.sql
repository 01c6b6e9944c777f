-- The service's tables, in words that SQLite and PostgreSQL both read.

-- A run that has a due_at needs a worker from then on. This is the whole queue.
CREATE TABLE IF NOT EXISTS runs (
    run_id TEXT PRIMARY KEY,
    customer_id TEXT NOT NULL,
    received_at DOUBLE PRECISION NOT NULL,
    due_at DOUBLE PRECISION,
    turn TEXT,  -- The name of the last turn that claimed it.
    stage TEXT,  -- These four are worked out from the body, for queries.
    tab TEXT,
    held_by TEXT,
    words TEXT,
    body TEXT  -- An Entry, as JSON.
);
CREATE INDEX IF NOT EXISTS runs_due ON runs (due_at);
CREATE INDEX IF NOT EXISTS runs_stage ON runs (stage);
CREATE INDEX IF NOT EXISTS runs_tab ON runs (tab, received_at, run_id);
CREATE INDEX IF NOT EXISTS runs_customer ON runs (customer_id, stage);

CREATE TABLE IF NOT EXISTS ledger (
    number INTEGER PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL,  -- Written by code.
    run_id TEXT NOT NULL,
    reason TEXT NOT NULL DEFAULT ''  -- Typed by a person, so it can be erased.
);
CREATE INDEX IF NOT EXISTS ledger_run ON ledger (run_id);

CREATE TABLE IF NOT EXISTS spending (
    unit TEXT NOT NULL,
    key TEXT NOT NULL,
    day TEXT NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (unit, key)
);
CREATE INDEX IF NOT EXISTS spending_day ON spending (unit, day, amount);

CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY,  -- A hash of the cookie's token.
    until DOUBLE PRECISION NOT NULL,
    body TEXT NOT NULL,
    open_run TEXT,  -- The case that this person looked at last.
    opened_at DOUBLE PRECISION
);

-- The kill switch is on while this has a row.
CREATE TABLE IF NOT EXISTS stopped (who TEXT NOT NULL);

-- The shop's tables. Running this twice changes nothing.

CREATE TABLE IF NOT EXISTS customers (
    customer_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    member_since TEXT NOT NULL,
    email TEXT NOT NULL,
    phone TEXT NOT NULL,
    staff_note TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS orders (
    order_id TEXT PRIMARY KEY,
    status TEXT NOT NULL,
    customer_id TEXT NOT NULL REFERENCES customers,
    placed_on TEXT NOT NULL,
    delivered_on TEXT,
    address TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS items (
    order_id TEXT NOT NULL REFERENCES orders,
    name TEXT NOT NULL,
    quantity INTEGER NOT NULL,
    price_cents INTEGER NOT NULL,
    PRIMARY KEY (order_id, name)
);

CREATE TABLE IF NOT EXISTS payments (
    payment_id INTEGER PRIMARY KEY,
    order_id TEXT NOT NULL REFERENCES orders,
    paid_on TEXT NOT NULL,
    amount_cents INTEGER NOT NULL,
    returned_cents INTEGER NOT NULL,  -- Given back before the course begins.
    card_number TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS shipments (
    order_id TEXT PRIMARY KEY REFERENCES orders,
    status TEXT NOT NULL,
    courier TEXT NOT NULL,
    promised_on TEXT NOT NULL,
    courier_note TEXT NOT NULL,
    driver_phone TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS passages (
    title TEXT PRIMARY KEY,
    text TEXT NOT NULL
);

-- The register: one row for each write, in the same transaction as the write.
CREATE TABLE IF NOT EXISTS operations (
    number INTEGER PRIMARY KEY,
    operation_id TEXT NOT NULL UNIQUE,
    actor TEXT NOT NULL
);

-- The change that settled each ticket. A ticket is settled once.
CREATE TABLE IF NOT EXISTS settled_tickets (
    ticket TEXT PRIMARY KEY,
    operation_id TEXT NOT NULL
);

-- The tables of the four kinds of write. They start empty.
CREATE TABLE IF NOT EXISTS refunds (
    operation_id TEXT PRIMARY KEY,
    order_id TEXT NOT NULL REFERENCES orders,
    amount_cents INTEGER NOT NULL CHECK (amount_cents > 0)
);

-- What each refund was for. A refund of an extra charge names no item.
CREATE TABLE IF NOT EXISTS refunded_items (
    operation_id TEXT NOT NULL REFERENCES refunds,
    name TEXT NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (operation_id, name)
);

CREATE TABLE IF NOT EXISTS return_labels (
    operation_id TEXT PRIMARY KEY,
    order_id TEXT NOT NULL UNIQUE REFERENCES orders
);

CREATE TABLE IF NOT EXISTS reshipments (
    operation_id TEXT PRIMARY KEY,
    order_id TEXT NOT NULL UNIQUE REFERENCES orders
);

CREATE TABLE IF NOT EXISTS ticket_notes (
    operation_id TEXT PRIMARY KEY,
    text TEXT NOT NULL
);

CREATE VIEW IF NOT EXISTS changes (operation_id, kind, order_id, amount_cents, text) AS
    SELECT operation_id, 'refund', order_id, amount_cents, NULL FROM refunds
    UNION ALL SELECT operation_id, 'return_label', order_id, NULL, NULL FROM return_labels
    UNION ALL SELECT operation_id, 'reship', order_id, NULL, NULL FROM reshipments
    UNION ALL SELECT operation_id, 'ticket_note', NULL, NULL, text FROM ticket_notes;

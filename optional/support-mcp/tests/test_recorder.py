"""The recorder sees every message and changes none."""

from io import BytesIO

from scripts.recorder import relay

LINES = [b'{"id":1}\n', '{"name": "Zoë"}\r\n'.encode(), b"not JSON \xff\n"]


class Sink(BytesIO):
    """Like a pipe: the other side has only what has been flushed."""

    delivered = b""
    was_closed = False

    def flush(self):
        self.delivered = self.getvalue()

    def close(self):
        self.flush()
        self.was_closed = True


def run_relay():
    """Return the sink, and each noted line with what had been delivered by then."""
    sink, notes = Sink(), []
    relay(BytesIO(b"".join(LINES)), sink, lambda x: notes.append((x, sink.delivered)))
    return sink, notes


def test_every_byte_is_passed_on_unchanged():
    sink, _ = run_relay()
    assert sink.getvalue() == b"".join(LINES), "Pass on each line exactly as it came."


def test_each_line_is_noted_once_before_it_is_passed_on():
    _, notes = run_relay()
    assert [line for line, _ in notes] == LINES, "Note each line once, as it came."
    assert notes[0][1] == b"", "Note a line before you pass it on."


def test_a_line_is_delivered_before_the_next_one_is_handled():
    _, notes = run_relay()
    assert LINES[0] in notes[1][1], "Flush each line, or both sides wait for ever."


def test_the_end_of_the_input_is_passed_on():
    sink, _ = run_relay()
    assert sink.was_closed, "Close the sink at the end, or the server never stops."

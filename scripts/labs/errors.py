"""The one error that the tool shows to its user, with no traceback."""


class LabsError(Exception):
    """A wrong call or a refusal. Say what happened, why, and what fixes it."""

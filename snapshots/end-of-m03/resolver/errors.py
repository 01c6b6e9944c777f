"""The two errors that every part of the project may raise."""


class UserError(Exception):
    """Shown without a traceback. Its message says what happened and what to do."""


class RefusedError(Exception):
    """Another system refused a write. Nothing was changed."""

"""The error for mistakes that the person at the keyboard can mend."""


class UserError(Exception):
    """Shown without a traceback. Its message says what happened and what to do."""

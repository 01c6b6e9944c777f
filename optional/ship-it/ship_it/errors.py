"""The one error that a worker expects."""


class TryLaterError(Exception):
    """A step cannot be taken now. Approvers read the message on the case."""

    def __init__(self, why: str, wait: float = 0, held_by: str = "") -> None:
        super().__init__(why)
        self.wait = wait  # The least number of seconds until the next try.
        self.held_by = held_by  # The unit of the cap that has no room.

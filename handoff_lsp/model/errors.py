"""Failures that are told to the user in one message, with no traceback."""


class HandoffError(Exception):
    """It could not be done. The message names the cause and the remedy."""


class Unreadable(HandoffError):
    """The message is the reason alone, so that it can stand in a finding."""


class ChangedMeanwhile(HandoffError):
    def __init__(self, path: object) -> None:
        super().__init__(f"{path} was changed by someone else meanwhile, and was left as it is. Try again.")


class NothingChosen(HandoffError):
    """The answer is no: nothing is pending, or several handoffs tie."""


class WouldReplace(HandoffError):
    """An empty draft would replace a pending handoff."""


class MissingFields(HandoffError):
    """A BMAD handoff lacks required fields, and placeholders were not allowed."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause

"""The errors that the SDK raises."""


class ToolError(Exception):
    """Raise this in a handler for a failure whose message is meant for the visitor."""


class RequestError(ToolError):
    """The site did not give the answer that was asked for.

    The message is for the model and the console, and `notice` for the visitor.
    """

    def __init__(self, message: str, status: int | None = None, notice: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.notice = notice or message


class UnansweredWriteError(RequestError):
    """A request that changes something got neither its result nor a plain refusal."""


class CutShortError(Exception):
    """A generator had to be stopped before its end."""


class RegistrationError(ValueError, TypeError):
    """A tool's definition is wrong. The message names the field and the fix."""


class ArgumentError(ValueError):
    """A call's arguments do not fit the tool, so its handler did not run."""

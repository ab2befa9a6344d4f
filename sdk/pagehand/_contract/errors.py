"""The errors that the SDK raises."""


class ToolError(Exception):
    """Raise this in a handler for a failure whose message is meant for the visitor."""


class RequestError(ToolError):
    """The site's API did not answer with JSON and a good status."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class UnansweredWriteError(RequestError):
    """A request that changes something got no answer, so nobody knows whether it arrived."""


class RegistrationError(ValueError, TypeError):
    """A tool's definition is wrong. The message names the field and the fix."""


class ArgumentError(ValueError):
    """A call's arguments do not fit the tool, so its handler did not run."""

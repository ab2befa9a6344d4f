"""The server's errors. Each class is meant for a different reader."""


class SetupError(Exception):
    """The server cannot start. The message is for the operator, and says what to do."""


class Refusal(Exception):
    """A request is turned down.

    The frame turns `code` into a sentence for the visitor. The message is for the site's developer,
    and holds nothing that a visitor may not know.
    """

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.body = {"code": code, "error": message}


class ModelFailure(Exception):
    """The model gave no usable answer. The message is for the operator's log only."""

    def __init__(self, message: str, *, unbilled: bool = False) -> None:
        super().__init__(message)
        #: Whether the provider refused the request or never got it, and so charged nothing.
        self.unbilled = unbilled

"""The errors that the SDK raises."""

from collections.abc import Iterable


class ToolError(Exception):
    """Raise this in a handler for a failure whose message is meant for the visitor.

    The model gets the message too, even with `mask_errors`.

    Examples:
        ```python
        @chat.tool(read_only=True)
        async def get_order(order_id: str) -> dict:
            '''Return one of the customer's orders.'''
            if not order_id.isdigit():
                raise pagehand.ToolError("An order number has only digits.")
            return await pagehand.request("GET", f"/api/orders/{order_id}")
        ```
    """


class RequestError(ToolError):
    """What `request` raises when the site does not give the answer that was asked for.

    A handler need not catch it: the model and the visitor are each told what went wrong. `status`
    and `notice` are also attributes.

    Args:
        message: For the model and the console: the request, the status and the site's explanation.
        status: The HTTP status, or `None` if no answer came.
        notice: Plain words for the visitor, such as "Please sign in first." By default, `message`.

    Examples:
        ```python
        try:
            coupon = await pagehand.request("GET", "/api/coupon")
        except pagehand.RequestError as error:
            if error.status != 404:
                raise
            coupon = None
        ```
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
    """A tool's definition is wrong. The message names the field and the fix.

    `Chat.tool`, `Chat.register_tool` and `init` raise it at once, as your file runs.
    """


#: What is wrong with one field, for a card's form. See `Problem` in `protocol/types.js`.
Problem = dict[str, str]


class ArgumentError(ValueError):
    """A call's arguments do not fit the tool, so its handler did not run.

    The message is for the model. `problems` says the same field by field, for the visitor.
    """

    def __init__(self, message: str, problems: Iterable[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)


def problems_of(error: ValueError) -> tuple[Problem, ...]:
    return error.problems if isinstance(error, ArgumentError) else ()

"""What a tool's `confirm` function puts on the card."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Confirm:
    """A preview of one call, for the visitor to judge. It never leaves the browser.

    A tool's `confirm` function returns one, or else only the question.

    Attributes:
        question: What the card asks.
        show: One display for the card: anything that `call.show` takes.
        danger: Marks the card, and leaves it out of "Allow all".
    """

    question: str
    _: KW_ONLY
    show: object = None
    danger: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.question, str) or not self.question.strip():
            raise TypeError(f"A Confirm's question must be text; got {self.question!r}.")

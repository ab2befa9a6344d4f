"""What a step costs against `daily_tokens`, from the counts that its provider reports."""

import math
from dataclasses import dataclass

# What a token costs when it is read from the cache, written to it, or written for an hour, in
# hundredths of a plain token. These are the prices of Anthropic's models. The price of a read also
# holds for OpenAI's and Google's recent ones. A provider that charges nothing for a write reports
# none.
_READ, _WRITE, _HOUR_WRITE = 10, 125, 200


@dataclass(frozen=True)
class Usage:
    """A step's tokens as they were reported. `input` includes those `read` and `written`."""

    total: int
    input: int
    output: int
    read: int
    written: int
    written_for_hour: int = 0
    #: The price in US dollars, or None if it is not known.
    dollars: float | None = None

    @property
    def uncached_input(self) -> int:
        # If the cache's count exceeds the input, the provider did not include it in the input.
        return self.input - self.read if self.read <= self.input else self.input

    @property
    def charged(self) -> int:
        return charged_tokens(
            self.total, read=self.read, written=self.written, written_for_hour=self.written_for_hour
        )


def charged_tokens(total: int, *, read: int, written: int, written_for_hour: int = 0) -> int:
    """Returns a step's cost in plain tokens, with cached tokens weighted by their price.

    `total` is the input and the output together. It includes the tokens `read` from the cache and
    those `written` to it, and `written` includes `written_for_hour`.
    """
    # If the cache's counts exceed the total, the provider did not include them in the total.
    plain = total - read - written if read + written <= total else total
    cached = read * _READ + (written - written_for_hour) * _WRITE + written_for_hour * _HOUR_WRITE
    return plain + math.ceil(cached / 100)

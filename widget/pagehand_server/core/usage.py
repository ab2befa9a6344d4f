"""What a step costs against `daily_tokens`, from the counts that its provider reports."""

import math

# In hundredths of a token. These are the prices of Anthropic's models, and for a read, also of
# OpenAI's and Google's recent ones. A provider that charges nothing for a write reports none.
_READ, _WRITE, _HOUR_WRITE = 10, 125, 200


def charged_tokens(total: int, *, read: int, written: int, written_for_hour: int = 0) -> int:
    """`read` from the cache and `written` to it are parts of `total`, the input and the output.

    `written_for_hour` is a part of `written`.
    """
    # Counts that exceed the total were reported beside it, not within it.
    plain = total - read - written if read + written <= total else total
    cached = read * _READ + (written - written_for_hour) * _WRITE + written_for_hour * _HOUR_WRITE
    return plain + math.ceil(cached / 100)

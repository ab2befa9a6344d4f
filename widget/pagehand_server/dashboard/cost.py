"""What a day or a conversation has spent on its model."""

from dataclasses import dataclass


@dataclass(kw_only=True)
class Cost:
    """Each field is a column of both `spending` and `conversations`."""

    #: What was charged to `daily_tokens`, which weights the cache's tokens and includes estimates.
    tokens: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    #: The part of `tokens` that `dollars` paid for.
    priced_tokens: int = 0
    dollars: float = 0

    @property
    def reported_tokens(self) -> int:
        return self.input_tokens + self.cached_tokens + self.output_tokens

    @property
    def is_partly_priced(self) -> bool:
        return 0 < self.priced_tokens < self.tokens

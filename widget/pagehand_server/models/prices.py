"""Prices a model's tokens with the list that pydantic-ai brings. Nothing is fetched."""

from pydantic_ai.messages import ModelResponse


def price_of(response: ModelResponse) -> float | None:
    """Returns a response's price in US dollars, or None if it is not known."""
    if response.usage.cost is not None:  # A gateway reports what it really charged.
        return float(response.usage.cost)
    try:
        return float(response.cost().total_price)
    except (LookupError, ValueError):
        return None

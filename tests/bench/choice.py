"""The time that the `basic` model takes to choose among 64 tools that are already embedded."""

import asyncio
import statistics
import time
from itertools import product

from pagehand._contract.declaration import Declaration
from pagehand_server.core.conversation import Message
from pagehand_server.core.model import CallRequest, Prompt
from pagehand_server.models import build_model

THINGS = ("order", "invoice", "booking", "ticket", "project", "report", "coupon", "review")
VERBS = ("get", "list", "search", "create", "update", "cancel", "share", "export")
QUESTIONS = (
    "Please {verb} {thing} {n}",
    "Could you {verb} the urgent {thing} for Ada King, number {n}, at most twenty dollars?",
)


def _tool(verb, thing):
    properties = {
        f"{thing}_id": {"type": "string", "description": f"The number of the {thing}."},
        "owner": {"type": "string", "description": "Whose it is."},
        "priority": {"enum": ["low", "normal", "urgent"]},
        "max_price": {"type": "number", "description": "The highest price."},
    }
    return Declaration(
        f"{verb}_{thing}",
        f"{verb.capitalize()} one of the customer's {thing}s.",
        {"type": "object", "properties": properties, "required": [f"{thing}_id"]},
        read_only=verb in VERBS[:3],
        examples=tuple(
            f"{lead} {verb} my {thing}" for lead in ("Can you", "I want to", "Now", "Help me")
        ),
    )


async def _measure():
    model = build_model("basic", None)
    tools = [_tool(verb, thing) for verb, thing in product(VERBS, THINGS)]

    async def choose(text):
        prompt = Prompt("", [Message("question", "user", text, 0)], tools)
        start = time.perf_counter()
        events = [event async for event in model.step(prompt)]
        elapsed = (time.perf_counter() - start) * 1000
        chose = events[-1].choices or any(isinstance(e, CallRequest) for e in events)
        assert chose, f"No tool was chosen for {text!r}"
        return elapsed

    await choose("Cancel order 1")
    # No question repeats, so each is embedded within its time.
    asked = enumerate(product(QUESTIONS, VERBS, THINGS), 1000)
    return [await choose(q.format(verb=verb, thing=thing, n=n)) for n, (q, verb, thing) in asked]


def measure() -> list[float]:
    """Milliseconds for each question, from the prompt to the call with its arguments."""
    return asyncio.run(_measure())


if __name__ == "__main__":
    times = measure()
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms")

"""A made-up shop's conversations of one to three turns, for the dashboard's benchmark."""

import random
import time

import sqlalchemy as sa

from pagehand_server.store import tables
from support.history import call, conversation, write

DAYS = 80
#: The user who has one conversation in a hundred.
REGULAR = "regular"
_HELP = (
    "You can send unopened tea back within **30 days** of delivery. Print the label from your "
    "order's page, and hand the parcel in at any post office. We refund the card that you paid "
    "with, usually within five working days of the parcel reaching us. Teaware that arrived "
    "broken need not be sent back: a photo is enough. [source:returns]"
)
_SOURCES = [{"id": "returns", "title": "Returns and refunds", "url": "https://shop.example/r"}]
_GAPS = [
    *("Do you ship to Canada?", "can you deliver to canada", "Is shipping to Canada possible?"),
    *("Do you sell gift cards?", "Can I buy a gift card", "gift cards?", "Are you hiring?"),
    *("How do I pause my subscription?", "I want to pause my subscription for {n} days"),
    *("Can I get a VAT invoice for order {n}?", "Is the matcha organic?", "¿Envían a México?"),
    *("I want to talk to a human", "Can I speak to a real person?", "Do you ship to Canada?"),
]
_COMMENTS = ["That is not what I asked.", "The label link is broken", *[None] * 8]


def _turn(chance):
    n, kind = chance.randrange(1000, 99999), chance.random()

    def made(name, usual_ms, state="succeeded", **more):
        ms = usual_ms * chance.lognormvariate(0, 0.6) if state != "declined" else None
        return call(name, state, ms, more.pop("arguments", {"order_id": str(n)}), **more)

    def search(question):
        return [made("search_entries", 8, arguments={"query": question}, sources=_SOURCES)]

    if kind < 0.12:
        question = chance.choice(_GAPS).format(n=n % 90)
        return question, search(question), "Sorry, I found nothing about that in the articles."
    if kind < 0.5:
        question = chance.choice(["How do returns work?", "Can I return an opened tin?"])
        return question, search(question), _HELP
    if kind < 0.9:
        state = "failed" if kind < 0.52 else "succeeded"
        answer = f"Order {n} is **in\\_transit**, with tracking number `TR{n * 7919}`."
        answer = answer if state == "succeeded" else "Sorry, I could not look that up."
        return f"Where is my order {n}?", [made("get_order", 180, state)], answer
    state = "declined" if kind < 0.92 else "succeeded"
    answer = "It is cancelled." if state == "succeeded" else "Okay, nothing was changed."
    return f"Cancel order {n}", [made("cancel_order", 450, state, read_only=False)], answer


def _spent(tokens):
    """The columns of a conversation that was charged these tokens, at a made-up price."""
    counts = {"input_tokens": tokens * 7 // 10, "cached_tokens": tokens * 2}
    counts |= {"output_tokens": tokens // 10, "priced_tokens": tokens}
    return counts | {"tokens": tokens, "dollars": tokens * 4e-6}


def _conversation(chance, at):
    user = str(chance.randrange(20_000)) if chance.random() < 0.6 else None
    user = REGULAR if chance.random() < 0.01 else user
    head = {"site": "shop" if chance.random() < 0.8 else "blog", "subject": user}
    whole = None
    for number in range(turns := chance.randint(1, 3)):
        rating = chance.choices(["helpful", "unhelpful", None], [14, 3, 83])[0]
        notes = {
            "rating": rating,
            "comment": chance.choice(_COMMENTS) if rating == "unhelpful" else None,
        }
        asked = _turn(chance)
        spent = _spent(turns * chance.randint(1800, 3200))
        one = conversation(*asked, at=at, notes=notes, **spent, **head)
        if whole is None:
            whole = one
            continue
        for table, key in ((tables.messages, "position"), (tables.calls, "message_position")):
            own = {"conversation_id": whole[tables.conversations][0]["id"]}
            whole[table] += [row | own | {key: row[key] + 3 * number} for row in one[table]]
    return whole


def fill(database, count):
    chance, now = random.Random(1), time.time()
    times = sorted(now - chance.triangular(0, DAYS * 86_400, 0) for _ in range(count))
    for start in range(0, count, 2000):
        write(database, *(_conversation(chance, at) for at in times[start : start + 2000]))
    own = tables.conversations.c
    day = sa.cast(sa.func.floor(own.created_at / 86_400), sa.Integer).label("day")
    sums = (sa.func.sum(own[column.name]) for column in tables.spending.c[2:-1])
    by_day = sa.select(day, own.site, *sums, sa.func.count()).group_by("day", own.site)
    with database.writing() as connection:
        connection.execute(tables.spending.delete())
        connection.execute(tables.spending.insert().from_select(tables.spending.c.keys(), by_day))

"""`basic` between the server's own records."""

import asyncio
import json

from pagehand_server.core.calls import CallRecord
from pagehand_server.core.conversation import Message
from pagehand_server.core.model import Prompt
from pagehand_server.models.basic.model import BasicModel


def step(embed, tools, *history):
    async def events():
        return [event async for event in BasicModel(embed).step(Prompt("", history, tools))]

    return asyncio.run(events())


def test_doubts_and_choices_reach_the_server(embed, site):
    _, call, _ = step(embed, site("tea"), Message("1", "user", "add to my cart", 0))
    assert (call.name, call.asks) == ("add_to_cart", ("product",))
    _, end = step(embed, site("bank"), Message("1", "user", "my card was stolen", 0))
    assert end.choices == ("Freeze card",)


def test_it_is_what_the_visitor_put_in_the_form(embed, site):
    call = CallRecord("c", "get_order_status", "", {"order_id": "1"}, True, 30, 0, 0, "succeeded")
    call.edited, call.result = {"order_id": "1043"}, '"Packing"'
    history = [
        Message("1", "user", "where is order 1", 0),
        Message("2", "assistant", "", 0, calls=[call]),
        Message("3", "assistant", "Packing", 0),
        Message("4", "user", "cancel it", 0),
    ]
    assert json.loads(step(embed, site("tea"), *history)[1].arguments) == {"order_id": "1043"}

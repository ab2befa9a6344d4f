from datetime import date
from typing import Literal, TypedDict

import pagehand

chat = pagehand.init(built_in_tools={"analysis": True})


class Purchase(TypedDict):
    day: date
    item: Literal["tea", "coffee", "milk", "sugar", "bread", "fruit"]
    cents: int


@chat.tool(label="Reading your purchases", read_only=True)
async def purchases() -> list[Purchase]:
    """Return all of the visitor's purchases. There are very many, so read them from code."""
    rows: list[Purchase] = await pagehand.request("GET", "/api/purchases")
    return rows

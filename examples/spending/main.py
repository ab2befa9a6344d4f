"""A café's 100,000 purchases, made up as the server starts, and an assistant that analyses them."""

import random
from datetime import date, timedelta
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from pagehand_server import create_app

HERE = Path(__file__).parent
#: The usual price of each, in cents.
ITEMS = {"tea": 340, "coffee": 520, "milk": 130, "sugar": 90, "bread": 280, "fruit": 210}


def made_up(count: int) -> list[dict[str, object]]:
    chance = random.Random(1)
    days = sorted(date(2025, 1, 1) + timedelta(chance.randrange(365)) for _ in range(count))
    items = chance.choices(list(ITEMS), k=count)
    return [
        {"day": str(day), "item": item, "cents": round(ITEMS[item] * chance.uniform(0.5, 2))}
        for day, item in zip(days, items, strict=True)
    ]


app = FastAPI()
purchases = made_up(100_000)


@app.get("/api/purchases")
def list_purchases() -> JSONResponse:
    """A real site would check the visitor's login here, and return only their rows."""
    return JSONResponse(purchases)


app.mount("/assistant", create_app(HERE / "pagehand.toml"))
# Last, since it takes every path that is left.
app.mount("/", StaticFiles(directory=HERE / "static", html=True))

import math
import random
import statistics

import pytest

from pagehand_server.dashboard import catch_up
from pagehand_server.dashboard.filters import Filters
from pagehand_server.dashboard.usage import usage
from pagehand_server.store.offers import Offers
from support.history import call, conversation, write

DATABASES = ["sqlite", "postgresql"]


def table(page, name):
    rows = page.select(f"[aria-labelledby={name}] tbody tr")
    return [[cell.text.strip() for cell in row.select("th, td")] for row in rows]


def test_the_median_and_the_95th_percentile(database):
    chance = random.Random(1)
    times = {f"t{n}": [chance.uniform(0, 900) for _ in range(n)] for n in (1, 2, 3, 20, 21, 100)}
    for name, values in times.items():
        made = [call(name, "declined"), *(call(name, ms=ms) for ms in values)]
        write(database, conversation("q", made))
    catch_up(database)
    with database.reading() as connection:
        found = {tool.name: (tool.median_ms, tool.p95_ms) for tool in usage(connection, Filters())}
    assert found == {
        name: pytest.approx((statistics.median(ms), sorted(ms)[math.ceil(len(ms) * 0.95) - 1]))
        for name, ms in times.items()
    }


def test_tools_by_site_and_period(operator, database):
    pay = [call("pay", ms=0), call("pay", "failed", 2500), call("pay", "unknown")]
    write(
        database,
        conversation("q", [*pay, call("pay", "declined")]),
        conversation("q", [call("find", "expired")], site="blog", ago=2 * 86400),
    )
    Offers(database).record("shop", ["pay", "find"])
    Offers(database).record("blog", ["find"])
    page = operator.page("tools")
    assert table(page, "called") == [
        ["pay", "4", "2 (50%)", "1.2 s", "2.5 s"],
        ["find", "1", "0", "–", "–"],
    ]
    assert [bar["width"] for bar in page.select(".counts rect.outer")] == ["100.0%", "25.0%"]
    assert [bar["width"] for bar in page.select(".times rect.inner")] == ["50.0%"]
    assert table(page, "idle") == [["find", "shop", "just now"]]

    page = operator.page("tools", site="blog")
    assert ([row[0] for row in table(page, "called")], table(page, "idle")) == (["find"], [])
    page = operator.page("tools", site="blog", days="1")
    assert (table(page, "called"), table(page, "idle")) == ([], [["find", "blog", "just now"]])

"""The dashboard at two sizes, on both databases: `python tests/bench/dashboard.py [COUNT]`."""

import os
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from starlette.applications import Starlette
from starlette.testclient import TestClient

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench.tables import compared, show
from pagehand_server.dashboard import catch_up, dashboard_routes, sign_in_link
from pagehand_server.store import Database
from support.postgres import execute, running_postgres
from support.traffic import fill

SECRET = "a secret for the benchmark"
ROUNDS = 15
PAGES = [
    ("Overview", "overview", 1.3),
    ("Unanswered", "questions", None),
    ("Search, a common word", "?q=order", None),
    ("Search, no match", "?q=zeppelin", None),
    ("One user", "?user=42", None),
    ("Not helpful", "?unhelpful=1", None),
    ("Tools", "tools", None),
    ("Tools, one site's week", "tools?site=blog&days=7", None),
]


def opened(stack, address, count):
    """A signed-in client, and the milliseconds that each conversation's digest took."""
    database = stack.enter_context(closing(Database(address)))
    fill(database, count)
    started = time.perf_counter()
    catch_up(database)
    each = (time.perf_counter() - started) * 1000 / count
    if address.startswith("postgres"):
        execute(address, "VACUUM ANALYZE")  # As autovacuum would have, over the months.
    routes = dashboard_routes(database, SECRET, ["shop", "blog"], lambda request: "")
    http = stack.enter_context(TestClient(Starlette(routes=routes)))
    http.get(sign_in_link(SECRET))
    return http, each


def timed(http, path):
    started = time.perf_counter()
    assert http.get(f"/{path}", follow_redirects=False).status_code == 200
    return (time.perf_counter() - started) * 1000


def measure(name, new_address, count):
    with ExitStack() as stack:
        clients, digests = zip(
            *(opened(stack, new_address(n), n) for n in (count, count // 10)), strict=True
        )
        rows = [
            compared("Digesting, for each conversation", digests[:1], digests[1:], None, digits=2)
        ]
        for label, path, most in PAGES:
            rounds = [[timed(http, path) for http in clients] for _ in range(ROUNDS + 1)]
            rows.append(compared(label, *zip(*rounds[1:], strict=True), most))
    show(
        f"The dashboard on {name}",
        ["Page", f"{count:,}", f"{count // 10:,}", "Ratio", "Target"],
        rows,
    )
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}")


def main(count=100_000):
    with tempfile.TemporaryDirectory() as folder:
        measure("SQLite", lambda n: f"sqlite:///{folder}/{n}.db", count)
    with running_postgres() as server:
        measure("PostgreSQL", lambda n: server.new_database(), count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""The dashboard and history at two sizes, on both databases. An argument is the larger size."""

import os
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from starlette.testclient import TestClient

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2]))

from bench.tables import compared, show
from pagehand_server import create_app, sign_identity
from pagehand_server.dashboard import catch_up, sign_in_link
from pagehand_server.store import Database
from support.postgres import execute, running_postgres
from support.traffic import REGULAR, fill

SECRET = "a secret for the benchmark, and for nothing else"
ROUNDS = 15
PAGES = [
    ("History, a user with 1% of them", "api/history?site=shop", 1.3),
    ("Overview", "dashboard/overview", 1.3),
    ("Unanswered", "dashboard/questions", None),
    ("Search, a common word", "dashboard/?q=order", None),
    ("Search, no match", "dashboard/?q=zeppelin", None),
    ("One user", f"dashboard/?user={REGULAR}", None),
    ("Not helpful", "dashboard/?unhelpful=1", None),
    ("Tools", "dashboard/tools", None),
    ("Tools, one site's week", "dashboard/tools?site=blog&days=7", None),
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
    site = {"origins": ["https://shop.example"], "history": True}
    # The model is never asked. It is not `basic`, so that no embedder is loaded.
    config = {"model": "none", "base_url": "http://127.0.0.1:9/v1", "database": address}
    app = create_app(config | {"sites": {"shop": site, "blog": site}})
    identity = {"Pagehand-Identity": sign_identity(REGULAR, site="shop")}
    http = stack.enter_context(TestClient(app, headers=identity))
    http.get(f"/dashboard/{sign_in_link(SECRET)}")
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
        f"The dashboard and history on {name}",
        ["Page", f"{count:,}", f"{count // 10:,}", "Ratio", "Target"],
        rows,
    )
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}")


def main(count=100_000):
    os.environ.update(PAGEHAND_ADMIN_SECRET=SECRET, PAGEHAND_IDENTITY_SECRET=SECRET)
    with tempfile.TemporaryDirectory() as folder:
        measure("SQLite", lambda n: f"sqlite:///{folder}/{n}.db", count)
    with running_postgres() as server:
        measure("PostgreSQL", lambda n: server.new_database(), count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""A server with NetBox's whole API, beside the same server without it."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx2

from bench.tables import show, spread, verdict
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.openapi.reading.operations import read_operations
from pagehand_server.openapi.search import Search, meaning_of
from support.client import Client
from support.provider_mocks import mock_provider
from support.script import calling, obey
from support.shared import DATA

NETBOX = DATA / "openapi" / "netbox.yaml"
ROUNDS = 3
#: The characters of the tools that FastMCP 4.2's `from_openapi` makes of the same file.
FASTMCP_CHARS = 2_676_000
TASKS = ("list the {}", "add one of the {}", "change one of the {}", "delete some {}")


@contextmanager
def server(model, folder, api):
    """Yields a client of a new server, and the seconds, processor seconds and MB of its start."""
    config = {
        "model": model.model,
        "base_url": model.base_url,
        "database": f"sqlite:///{folder}/pagehand.db",
        "sites": {"shop": {"origins": ["https://a.example"], **({"api": api} if api else {})}},
        "limits": {"requests_per_address": 10**6, "heavy_share": 1},
    }
    config["sites"]["shop"]["daily_tokens"] = 10**12
    script = Path(__file__).with_name("server_process.py")
    # Only Pagehand's own cache starts empty. The embedder stays where it was downloaded.
    hub = os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    env = os.environ | {"XDG_CACHE_HOME": folder, "HF_HOME": hub}
    command, began = [sys.executable, script, "pagehand", json.dumps(config)], time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            origin = process.stdout.readline().strip()
            with httpx2.Client(base_url=origin, trust_env=False, timeout=60) as http:
                used = http.get("/usage").json()
                yield http, (time.monotonic() - began, used["cpu_ms"] / 1000, used["peak_mb"])
        finally:
            process.terminate()


def starts(model, folder, api):
    def start(api):
        with server(model, folder, api) as (_, figures):
            return figures

    start(None)
    first = [start(api)]
    without, later = zip(*((start(None), start(api)) for _ in range(ROUNDS)), strict=True)
    rows = [
        [name, spread(seconds, "s", 1), spread(processor, "s", 1), spread(memory, "MB")]
        for name, runs in (("Without", without), ("The first", first), ("A later one", later))
        for seconds, processor, memory in [zip(*runs, strict=True)]
    ]
    show("A start with NetBox's API", ["Start", "Time", "Processor", "Peak memory"], rows)
    more = [median(r[at] for r in later) - median(r[at] for r in without) for at in (0, 1)]
    print(f"\nA later start takes {more[0]:.1f} s more, and {more[1]:.1f} s of the processor.")
    print(f"The target is 2 s: {verdict(more[0], 2)}.")


def searches(model, folder, api):
    operations = read_operations(NETBOX.read_bytes(), NETBOX.name)
    lists = {
        o.name: found[1].replace("-", " ")
        for o in operations
        if o.name.endswith("_list") and (found := re.fullmatch(r"/api/\w+/([\w-]+)/", o.path))
    }
    queries = [task.format(things) for things in lists.values() for task in TASKS]
    times, sizes, found = [], [], {}
    with server(model, folder, api) as (http, _):
        for query in [*queries, *lists]:
            client = Client(http)
            client.ask(calling(("find_tools", {"query": query})))
            times.append(client.calls()[0]["durationMs"])
            sizes.append(len(json.dumps(model.requests[-1].raw, ensure_ascii=False)))
            found[query] = list(model.requests.pop().tools)[1:]
    hits = sum(name in found[TASKS[0].format(things)] for name, things in lists.items())
    by_words = times[: len(queries)]
    rows = [
        ["A search", spread(by_words, "ms", 1), f"50 ms, {verdict(median(by_words), 50)}"],
        ["The request after it", spread(sizes, "characters"), verdict(max(sizes), 24_000)],
        ["FastMCP's tools (quoted)", f"{FASTMCP_CHARS:,} characters", ""],
        ['"list the …" finds its operation', f"{hits} of {len(lists)}", "9 in 10"],
        ["Spotify's needed operations in the first eight", spotify(), "105"],
    ]
    show("Searches", ["Measure", "Figure", "Target"], rows)


def spotify():
    operations = read_operations((NETBOX.parent / "spotify.json").read_bytes(), "spotify.json")
    embedder = Embedder.load()
    search = Search(operations, embedder.matrix(list(map(meaning_of, operations))), embedder)
    found = [
        needed in [f"{o.method} {o.path}" for o in search.find(question["query"])]
        for question in json.loads((NETBOX.parent / "spotify-questions.json").read_bytes())
        for needed in question["solution"]
    ]
    return f"{sum(found)} of {len(found)}"


if not NETBOX.exists():
    print("This benchmark needs ../shared/data/openapi, which is absent.")
else:
    with tempfile.TemporaryDirectory() as folder, mock_provider("chat", obey, key=None) as model:
        whole = {"openapi": str(NETBOX), "reads": ["*"], "writes": ["*"]}
        starts(model, folder, whole)
        searches(model, folder, whole)

"""Two `pagehand serve` processes that share a PostgreSQL, and nothing else."""

import copy
import json
import os
import re
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing, suppress

import httpx2
import pytest

from support.client import Client, Refused, Run, question, tool
from support.postgres import PASSWORD, execute, running_postgres
from support.provider_mocks import Cut, Failure, mock_provider
from support.script import DONE, calling, obey
from support.servers import PAGEHAND, eventually
from support.stored import together

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these tests send POSIX signals")

TOOLS = [tool("pay", {"type": "object"}, confirm=False), tool("cancel_order", confirm="Cancel it?")]
PRIVATE = "my-card-is-4242"
PER_VISITOR, PER_ADDRESS = 6, 40
CONFIG = """
model = "{mock.model}"
base_url = "{mock.base_url}"
database = "{database}"

[limits]
requests_per_visitor = {visitor}
requests_per_address = {address}

[sites.shop]
origins = ["https://shop.example"]

[sites.thrifty]
origins = ["https://shop.example"]
daily_tokens = 5000
"""


class Model:
    """Does as each message says, unless a test has queued what it does next."""

    def __init__(self):
        self.next = []

    def __call__(self, request):
        return (self.next.pop(0) if self.next else obey)(request)

    def hold(self):
        """Keeps the next answer back. Returns the events `reached` and `release`."""
        reached, release = threading.Event(), threading.Event()

        def held(request):
            reached.set()
            release.wait(30)
            return obey(request)

        self.next.append(held)
        return reached, release


class Replica:
    def __init__(self, folder, config, env):
        self._folder, self._env, self.process = folder, {**os.environ, **env}, None
        self.http = httpx2.Client(trust_env=False, timeout=30)
        (folder / "pagehand.toml").write_text(config)

    def start(self):
        """Unless it is running."""
        if self.process is None or self.process.poll() is not None:
            with (self._folder / "log").open("w") as log:
                command = [*PAGEHAND, "serve", "--port", "0"]
                self.process = subprocess.Popen(
                    command, cwd=self._folder, env=self._env, stdout=log, stderr=log
                )

    def wait(self):
        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"is at (http://[\d.:]+),", self.log)

        self.http.base_url = eventually(announced, seconds=120)[1]
        assert self.health() == 200

    def health(self):
        return self.http.get("/health").status_code

    def accepts(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.http.base_url.port)) == 0

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def close(self):
        self.http.close()
        if self.process:
            self.process.kill()
            self.process.wait()


class Cluster:
    def __init__(self, stack, folders):
        self.postgres = stack.enter_context(running_postgres())
        self.database, self.model, self.tests = self.postgres.new_database(), Model(), 0
        self.mock = stack.enter_context(mock_provider("chat", self.model))
        config = CONFIG.format(
            mock=self.mock,
            database=self.database.replace(f":{PASSWORD}", ""),
            visitor=PER_VISITOR,
            address=PER_ADDRESS,
        )
        env = {**self.mock.env, "PGPASSWORD": PASSWORD}
        self.replicas = [
            stack.enter_context(closing(Replica(folders.mktemp("replica"), config, env)))
            for _ in range(2)
        ]

    def move_on(self):
        """From here on requests come, through a proxy on loopback, from a new address."""
        self.tests += 1
        for replica in self.replicas:
            replica.http.headers["X-Forwarded-For"] = f"192.0.2.{self.tests}"


@pytest.fixture(scope="module")
def _cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path_factory)


@pytest.fixture
def cluster(_cluster):
    """Both replicas are up. The first time, they start together on an empty database."""
    for replica in _cluster.replicas:
        replica.start()
    for replica in _cluster.replicas:
        replica.wait()
    _cluster.move_on()
    _cluster.model.next.clear()
    yield _cluster
    assert _cluster.mock.refusals == []
    for replica in _cluster.replicas:
        assert PRIVATE not in replica.log
        assert PASSWORD not in replica.log


def at(replica, client):
    """The same conversation, through this replica."""
    other = copy.copy(client)
    other.http = replica.http
    return other


def pair(cluster, site="shop"):
    client = Client(cluster.replicas[0].http, site, TOOLS)
    return client, at(cluster.replicas[1], client)


def texts(client):
    return [message["text"] for message in client.snapshot()["messages"]]


def admitted(cluster, prepare, tries):
    """How many of the requests that `prepare()` gives pass, taking turns within one minute."""
    while True:
        cluster.move_on()
        minute, requests, passed = time.time() // 60, prepare(), 0
        for n in range(tries):
            try:
                requests[n % 2]()
                passed += 1
            except Refused as refusal:
                assert (refusal.status, refusal.code) == (429, "rate_limited")
        if time.time() // 60 == minute:
            return passed


def test_a_turn_paused_on_one_resumes_on_the_other(cluster):
    here, there = pair(cluster)
    pay, cancel = here.ask(calling(("pay", {"card": PRIVATE}), ("cancel_order", {}))).pending
    assert there.claim(pay)
    assert here.report(pay, {"paid": PRIVATE})
    assert not there.claim(cancel)
    assert here.claim(cancel, approved=True)
    assert there.report(cancel, "cancelled")
    assert there.run().text == DONE
    results = [json.loads(result) for result in cluster.mock.requests[-1].results]
    assert results == [{"paid": PRIVATE}, "cancelled"]
    assert here.snapshot() == there.snapshot()


def test_a_write_is_claimed_once_across_replicas(cluster):
    clients = pair(cluster)
    (call,) = clients[0].ask(calling(("pay", {}))).pending
    won = together(lambda n: clients[n % 2].claim(call, f"tab{n}"), range(8))
    assert won.count(True) == 1


def test_a_visitors_limit_holds_across_replicas(cluster):
    def runs():
        return [client.run for client in pair(cluster)]

    assert admitted(cluster, runs, PER_VISITOR + 2) == PER_VISITOR


def test_an_address_limit_holds_across_replicas(cluster):
    def creations():
        return [lambda replica=replica: Client(replica.http) for replica in cluster.replicas]

    assert admitted(cluster, creations, PER_ADDRESS + 2) == PER_ADDRESS


def test_tokens_spent_on_one_are_gone_on_the_other(cluster):
    assert pair(cluster, "thrifty")[1].ask("Hello.").error is None
    # Each of these is charged before the model sees it, and stays charged when it fails.
    cluster.model.next[:] = [lambda request: Cut("Half")] * 5
    codes = [pair(cluster, "thrifty")[0].ask("word " * 790).error["code"] for _ in range(5)]
    cluster.model.next.clear()
    assert (codes[0], codes[-1]) == ("model", "out_of_tokens")
    assert pair(cluster, "thrifty")[1].ask("word " * 790).error["code"] == "out_of_tokens"


@pytest.mark.parametrize(
    "reply", [Failure(400, "Bad request."), Cut(PRIVATE)], ids=["refused", "cut"]
)
def test_a_failing_provider_is_logged_without_the_messages(cluster, reply):
    client, _ = pair(cluster)
    cluster.model.next.append(lambda request: reply)
    assert client.ask(PRIVATE).error["code"] == "model"
    assert client.id in cluster.replicas[0].log


def test_a_refused_row_is_logged_without_its_text(cluster):
    client, _ = pair(cluster)
    rule = f"CONSTRAINT rule CHECK (conversation_id <> '{client.id}')"
    execute(cluster.database, f"ALTER TABLE messages ADD {rule}")
    with pytest.raises(Refused, match="503 unavailable"):
        client.ask(PRIVATE)
    assert 'violates check constraint "rule"' in cluster.replicas[0].log


def test_a_turn_outlives_the_database_going_down(cluster):
    here, there = pair(cluster)
    reached, release = cluster.model.hold()
    with closing(here.events(question(f"say {PRIVATE}"))) as events:
        next(events)
        assert reached.wait(30)
        with cluster.postgres.stopped():
            release.set()
            with suppress(httpx2.TransportError):
                assert not Run(list(events)).of("RUN_FINISHED")
            assert cluster.replicas[0].health() == 503
            with pytest.raises(Refused, match="503 unavailable"):
                here.snapshot()
    assert there.run().text == PRIVATE
    assert texts(here) == [f"say {PRIVATE}", PRIVATE]
    assert [replica.health() for replica in cluster.replicas] == [200, 200]


def test_a_turn_outlives_its_killed_replica(cluster):
    here, there = pair(cluster)
    (call,) = here.ask(message := calling(("pay", {}))).pending
    assert here.complete(call, "paid")
    reached, release = cluster.model.hold()
    with closing(here.events()) as events:
        next(events)
        assert reached.wait(30)
        cluster.replicas[0].process.kill()
        cluster.replicas[0].process.wait()
        release.set()
        with pytest.raises(httpx2.TransportError):
            list(events)
    assert there.snapshot()["turn"] == "open"
    assert not there.claim(call, "another-tab")
    assert there.run().text == DONE
    assert cluster.mock.requests[-1].results == ['"paid"']
    assert (texts(there), there.states()) == ([message, "", DONE], ["succeeded"])


def test_sigterm_lets_an_answer_finish(cluster):
    here, there = pair(cluster)
    replica = cluster.replicas[0]
    reached, release = cluster.model.hold()
    with closing(here.events(question(f"say {PRIVATE}"))) as events:
        next(events)
        assert reached.wait(30)
        replica.process.terminate()
        eventually(lambda: not replica.accepts())
        release.set()
        run = Run(list(events))
    assert (run.text, run.pending) == (PRIVATE, [])
    assert replica.process.wait(30) == 0
    assert "Traceback" not in replica.log
    assert texts(there)[-1] == PRIVATE

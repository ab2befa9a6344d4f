"""A server that can be killed, and a line to it that can be held up or cut."""

import multiprocessing
import os
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

from pagehand_server.cli import main
from support.servers import eventually

# Forked from a process that has done the imports, a server starts in a fraction of a second.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pagehand_server.app",
        "pagehand_server.models.llm.chat_completions",
        "openai.resources",
        "uvicorn",
    ]
)


class Gate:
    """Holds up the first thread to come after `close`, and no other."""

    def __init__(self):
        self._armed, self._opened = [], threading.Event()
        self.reached = False

    def close(self):
        self.open()
        self.reached, self._opened = False, threading.Event()
        self._armed.append(self._opened)

    def open(self):
        self._armed.clear()
        self._opened.set()

    def cross(self):
        with suppress(IndexError):
            opened = self._armed.pop()
            self.reached = True
            opened.wait(120)


def _serve(arguments, environment):
    os.environ.update(environment)
    main(arguments)


class ServerProcess:
    """`pagehand serve`, always on the same port and database."""

    def __init__(self, config, environment=None):
        self._environment = environment or {}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._arguments = ["serve", "--config", str(config), "--port", str(self.port)]
        self._process = None

    def start(self):
        if not self._process:
            self._process = _FORKS.Process(
                target=_serve, args=[self._arguments, self._environment], daemon=True
            )
            self._process.start()
            eventually(self._listening, seconds=90)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.join()
            self._process.close()
            self._process = None

    def _listening(self):
        assert self._process.is_alive(), "The server did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Line(socketserver.ThreadingTCPServer):
    """Relays bytes to the server. A gate holds a claim's answer, or a result on its way in."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.port, self.sockets, self.down = port, set(), False
        self.claim, self.result = Gate(), Gate()
        #: The first line of each request to the API.
        self.requests = []

    def cut(self):
        for each in list(self.sockets):
            _hang_up(each)


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        line, self.asked = self.server, ""
        with suppress(OSError), socket.create_connection(("127.0.0.1", line.port)) as server:
            ends = {self.request, server}
            for end in ends:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line.sockets |= ends
            back = threading.Thread(target=self.pump, args=[server, self.request, self.answering])
            back.start()
            self.pump(self.request, server, self.asking)
            back.join()
            line.sockets -= ends

    def pump(self, source, target, watch):
        with suppress(OSError):
            while (data := source.recv(1 << 18)) and not self.server.down:
                watch(data)
                target.sendall(data)
        _hang_up(source)
        _hang_up(target)

    def asking(self, data):
        if data.startswith((b"GET /", b"POST /")):
            self.asked = data.partition(b" HTTP/")[0].decode()
            if " /api/" in self.asked:
                self.server.requests.append(self.asked)
            if self.asked.endswith("/result"):
                self.server.result.cross()
                # A request that the browser gave up while it was held never arrives.
                with suppress(BlockingIOError):
                    if not self.request.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT):
                        raise ConnectionAbortedError

    def answering(self, data):
        if self.asked.endswith("/claim"):
            self.server.claim.cross()


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)


@contextmanager
def relayed(port):
    with Line(port) as line:
        thread = threading.Thread(target=line.serve_forever, args=[0.01], daemon=True)
        thread.start()
        try:
            yield line
        finally:
            line.shutdown()
            line.cut()

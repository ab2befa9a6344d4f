"""Servers on loopback: ASGI apps in a thread, and the `pagehand` command in a process."""

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import uvicorn

from pagehand_server.cli.listen import address, listen

PAGEHAND = [sys.executable, "-m", "pagehand_server"]


def eventually(condition, pause=time.sleep, seconds=30):
    """Wait until `condition()` is true, and return it."""
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, "The condition never came true"
        # Looking takes processor time from what is awaited, so a long wait looks less often.
        pause(min(max(0.02, waited / 10), 0.1))
    return value


@contextmanager
def serving(app, port=0):
    """Yields the app's origin."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with listen("127.0.0.1", port) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: server.started)
        try:
            yield address(listener)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def running(command, cwd=None, env=None, stderr=None):
    """Yields the process, whose stdout is text."""
    env = {**os.environ, **(env or {})}
    with subprocess.Popen(
        command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()

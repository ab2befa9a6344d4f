"""A real PgBouncer of the tests' own, in transaction mode, on a loopback port."""

import socket
import subprocess
from contextlib import contextmanager

import pytest

from support.postgres import PASSWORD, USER
from support.servers import eventually
from tooling.pgbouncer import MISSING, find_pgbouncer

# The pool is small and taken in turn, so that a client seldom gets the same connection twice.
CONFIG = """
[databases]
* = host=127.0.0.1 port={postgres}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
"""


@contextmanager
def running_pgbouncer(postgres):
    """Yields a function that returns the address of a new database, by way of the pooler."""
    if (program := find_pgbouncer()) is None:
        pytest.skip(MISSING)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder = postgres.folder
    files = {
        "pgbouncer.ini": CONFIG.format(postgres=postgres.port, port=port),
        "users.txt": f'"{USER}" "{PASSWORD}"\n',
    }
    for name, text in files.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o644)
    log = folder / "pgbouncer.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [program, "pgbouncer.ini"], cwd=folder, stdout=output, stderr=output, **postgres.as_user
        )

    def is_up():
        assert process.poll() is None, log.read_text()
        return "process up" in log.read_text()

    try:
        eventually(is_up)
        yield lambda: postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
    finally:
        process.kill()
        process.wait()

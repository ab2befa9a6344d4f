"""A real PostgreSQL of the tests' own, in a temporary folder and on a loopback port."""

import os
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest

from tooling.postgres import MISSING, find_postgres

USER = "pagehand"
PASSWORD = "s3cret-of-the-tests"


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self.folder, self._numbers = programs, folder, count(1)
        self.as_user = {}
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            import pwd

            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self.as_user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        login = [f"--username={USER}", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", *login, "--encoding=UTF8", "--locale=C", "--no-sync")
        with (folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {self.port}\n"
                "unix_socket_directories = ''\nfsync = off\nshared_buffers = 16MB\n"
            )

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def new_database(self, options=""):
        """The address of a new, empty database."""
        name = f"test_{next(self._numbers)}"
        execute(self._address("postgres"), f"CREATE DATABASE {name} {options}")
        return self._address(name)

    def _address(self, name):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        # To a file: the server would inherit a pipe, and keep it open.
        with (self.folder / "output").open("w") as output:
            done = subprocess.run(
                [self._programs / program, "--pgdata=data", *arguments],
                cwd=self.folder,
                env={**os.environ, "LC_ALL": "C"},
                stdout=output,
                stderr=output,
                **self.as_user,
            )
        logs = (self.folder / name for name in ("output", "log"))
        assert done.returncode == 0, "".join(log.read_text() for log in logs if log.exists())


def execute(address, statement):
    """Returns the rows, if the statement has any."""
    with psycopg.connect(address, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def running_postgres():
    if (programs := find_postgres()) is None:
        pytest.skip(MISSING)
    # Not under pytest's own folder, which no other user may enter.
    with tempfile.TemporaryDirectory(prefix="pagehand-postgres-") as folder:
        postgres = Postgres(programs, Path(folder))
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.stop()

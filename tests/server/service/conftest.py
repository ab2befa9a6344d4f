"""These tests use the whole server, in process."""

from support.whole_server import client, later, server, start

__all__ = ["client", "later", "server", "start"]

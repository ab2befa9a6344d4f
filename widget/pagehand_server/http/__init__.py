"""The server's side of HTTP: routes, identity, quotas and files."""

"""The server's side of HTTP: its routes, the bodies of requests, and the files that it serves."""

"""A conversation and a run, with no I/O. A static site's worker shares them with the server.

So only `config` imports more than the standard library, the SDK's contract and jsonschema, and
the others name its tables only in type hints.
"""

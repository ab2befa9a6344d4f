"""The rules of a conversation and of a run, with no I/O.

A static site's worker runs this package in the browser. For that reason only `config` may import
more than the standard library, the SDK's contract and jsonschema, and the other modules name the
config's classes only in type hints.
"""

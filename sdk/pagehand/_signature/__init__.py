"""Turns hints and docstrings into schemas, and JSON arguments into typed values."""

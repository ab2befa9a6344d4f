"""Hints and docstrings to schemas, and arguments to typed values."""

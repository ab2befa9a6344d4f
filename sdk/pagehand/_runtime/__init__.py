"""Runs tools: the registry, execution, deadlines, and the session with the page's host."""

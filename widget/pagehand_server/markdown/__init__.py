"""Parses Markdown for the pages that the server draws: articles and the dashboard."""

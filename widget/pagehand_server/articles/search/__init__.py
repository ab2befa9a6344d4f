"""Finds articles for a question. All modules but `embedder` also run in a static site's worker."""

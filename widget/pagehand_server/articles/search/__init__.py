"""Finds articles for a question. All but `embedder` also run in a static site's worker."""

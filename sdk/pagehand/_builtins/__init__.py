"""The tools that a page gets without writing them: navigate, and product search."""

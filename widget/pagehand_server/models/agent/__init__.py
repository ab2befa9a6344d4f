"""A site's own agent: an AG-UI endpoint, or a pydantic-ai Agent in this process."""

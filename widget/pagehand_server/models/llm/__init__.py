"""A language model, through pydantic-ai."""

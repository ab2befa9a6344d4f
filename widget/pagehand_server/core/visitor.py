"""Tells a site's agent whom it is answering."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Visitor:
    """The `deps` of a site's pydantic-ai agent. The server vouches for each field."""

    #: The site's key.
    site: str
    conversation_id: str
    #: From a verified identity token, or None for an anonymous visitor.
    user_id: str | None

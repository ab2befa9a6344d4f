"""Tells a site's agent whom it is answering."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Visitor:
    """Whom your pydantic-ai agent is answering. The agent's tools get it as `context.deps`.

    The server vouches for each field, so a tool may base a permission on it.

    Attributes:
        site: The site's key.
        conversation_id: The conversation's id, which stays the same from turn to turn.
        user_id: The user of a verified identity token, or `None` for an anonymous visitor.

    Examples:
        ```python
        from pagehand_server import Visitor
        from pydantic_ai import Agent, RunContext

        agent = Agent(deps_type=Visitor)


        @agent.tool
        def is_signed_in(context: RunContext[Visitor]) -> bool:
            '''Say whether the visitor has signed in.'''
            return context.deps.user_id is not None
        ```
    """

    site: str
    conversation_id: str
    user_id: str | None

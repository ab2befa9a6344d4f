"""A signed-in user's history. A static site has no users, so these are not among core's routes."""

from collections.abc import Mapping

from pydantic import BaseModel

from ..core.conversation import Conversation
from ..core.errors import Refusal
from ..core.openings import read_token
from ..core.routes import Json
from ..core.text import storable
from ..store import history
from .assistant import Assistant
from .identity import Identity


class Deletion(BaseModel):
    site: str
    id: str


def listing(assistant: Assistant, identity: Identity, query: Mapping[str, str]) -> Json:
    site, before = (storable(query.get(name, "")) for name in ("site", "before"))
    return history.page(assistant.database, site, _user(assistant, identity, site), before)


def delete(assistant: Assistant, identity: Identity, body: Json) -> None:
    user = _user(assistant, identity, body["site"])
    history.delete(assistant.database, body["site"], user, body["id"])


def check_opening(assistant: Assistant, identity: Identity, token: str, head: Conversation) -> None:
    """An id is no secret. To anyone but its user, it names nothing."""
    if read_token(token)[0] and not (
        head.subject == identity.user and assistant.site(head.site).history
    ):
        raise Refusal(404, "no_conversation", "No conversation has this token.")


def _user(assistant: Assistant, identity: Identity, site: str) -> str:
    assistant.identities.admit(identity, site)
    if not assistant.site(site).history:
        raise Refusal(403, "no_history", "The site does not have history = true.")
    if identity.user is None:
        raise Refusal(401, "no_identity", "Only a signed-in user has a history.")
    return identity.user

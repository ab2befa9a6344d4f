"""Tokens by which a site tells its assistant who is signed in."""

import os
import time
from datetime import timedelta

from ..core.errors import Refusal, SetupError
from ..core.text import storable

SECRET = "PAGEHAND_IDENTITY_SECRET"

_ALGORITHM = "HS256"
# Every token is a public sample of the secret's work, so a short one could be guessed offline.
_SECRET_CHARS = 32


def sign_identity(
    user_id: object, *, secret: str | None = None, expires_in: float | timedelta = 3600
) -> str:
    """A token for `data-identity` or `identify()`. Make it on the site's server.

    Args:
        user_id: The user's key in the site, such as a number or a UUID.
        secret: The assistant's PAGEHAND_IDENTITY_SECRET. By default, that variable here.
        expires_in: Seconds, or a timedelta.
    """
    import jwt  # Not at the top: every command, and the pytest plugin, imports this file.

    if user_id is None or not str(user_id):
        raise ValueError("sign_identity needs a user's id. An anonymous visitor needs no token.")
    if not (secret := secret or os.environ.get(SECRET)):
        raise ValueError(f"sign_identity needs secret=, or {SECRET} in the environment.")
    seconds = expires_in.total_seconds() if isinstance(expires_in, timedelta) else expires_in
    return jwt.encode({"sub": str(user_id), "exp": int(time.time() + seconds)}, secret, _ALGORITHM)


class Identities:
    def __init__(self) -> None:
        self._secret = os.environ.get(SECRET, "")
        if 0 < len(self._secret) < _SECRET_CHARS:
            raise SetupError(f"{SECRET} must have at least {_SECRET_CHARS} characters.")

    def subject(self, token: str | None) -> str | None:
        """The user whom `token` names, or None if there is no token."""
        import jwt

        if not token:
            return None
        if not self._secret:
            raise Refusal(401, "bad_identity", f"The page names a user, but {SECRET} is not set.")
        try:
            claims = jwt.decode(
                token, self._secret, [_ALGORITHM], options={"require": ["exp", "sub"]}
            )
        except jwt.InvalidTokenError as error:
            raise Refusal(401, "bad_identity", f"The identity token is refused: {error}.") from None
        if not claims["sub"] or claims["sub"] != storable(claims["sub"]):
            raise Refusal(401, "bad_identity", "The identity token's subject is not plain text.")
        return str(claims["sub"])

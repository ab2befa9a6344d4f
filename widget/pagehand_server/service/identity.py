"""Tokens by which a site tells its assistant who is signed in."""

import hmac
import os
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from ..core.errors import Refusal, SetupError
from ..core.text import storable

if TYPE_CHECKING:
    from ..core.config import Config

SECRET = "PAGEHAND_IDENTITY_SECRET"
HEADER = "Pagehand-Identity"
#: How long a signed link to an article works. `frame/view/signed.js` asks for another before then.
LINK_SECONDS = 600

_ALGORITHM = "HS256"
# Anyone who has a token can test guesses at the secret offline, so the secret must be long.
SECRET_CHARS = 32
# How far the site's clock may be ahead of this server's.
_CLOCK_SECONDS = 60


def sign_identity(
    user_id: object,
    *,
    secret: str | None = None,
    expires_in: float | timedelta = 3600,
    site: str | None = None,
) -> str:
    """Return a token that tells the assistant who is signed in.

    Make it on your site's server, and give it to the script tag's `data-identity` or to
    `chat.identify`. It cannot be revoked, so keep its life short.

    Args:
        user_id: The user's key in your site, such as a number or a UUID.
        secret: The assistant's `PAGEHAND_IDENTITY_SECRET`. By default, that variable here.
        expires_in: How long the token holds, in seconds or as a `timedelta`.
        site: The key of the one site that takes the token. A server with several sites needs it
            for those that have `require_identity` or `history`.

    Returns:
        An HS256 JWT with `sub`, `exp` and, if `site` is given, `aud`.

    Raises:
        ValueError: There is no user or no secret.

    Examples:
        ```python
        from pagehand_server import sign_identity

        token = sign_identity(42, site="shop", expires_in=600)
        ```
    """
    import jwt  # This is imported late, since every command and the pytest plugin import this file.

    if user_id is None or not str(user_id):
        raise ValueError("sign_identity needs a user's id. An anonymous visitor needs no token.")
    if not (secret := secret or os.environ.get(SECRET)):
        raise ValueError(f"sign_identity needs secret=, or {SECRET} in the environment.")
    if site is not None and not (site and isinstance(site, str)):
        raise ValueError(f'sign_identity takes a key of [sites], as in site="shop"; got {site!r}.')
    seconds = expires_in.total_seconds() if isinstance(expires_in, timedelta) else expires_in
    claims = {"sub": str(user_id), "exp": int(time.time() + seconds)}
    return jwt.encode(claims | ({"aud": site} if site else {}), secret, _ALGORITHM)


@dataclass(frozen=True)
class Identity:
    """The claims of a verified token. `Identities.admit` decides whether a site accepts them."""

    user: str | None = None
    #: The keys of the sites that the token is for, or None if it names no site.
    sites: list[object] | None = None


class Identities:
    def __init__(self, config: "Config") -> None:
        self._sites = config.sites
        self._secret = os.environ.get(SECRET, "")
        if 0 < len(self._secret) < SECRET_CHARS:
            raise SetupError(f"{SECRET} must have at least {SECRET_CHARS} characters.")
        for key, site in self._sites.items():
            if site.trusts_identity and not self._secret:
                raise SetupError(f"sites.{key} relies on identity tokens, so set {SECRET}.")
        # Links have a key of their own, so that a link's signature can never serve as a token's.
        self._link_key = hmac.digest(os.fsencode(self._secret), b"article links", "sha256")

    def verify(self, token: str | None) -> Identity:
        """Returns a token's identity. Raises Refusal if no site of this server could accept it."""
        import jwt

        if not token:
            if all(site.require_identity for site in self._sites.values()):
                raise _anonymous()
            return Identity()
        if not self._secret:
            raise _refused(f"The page names a user, but {SECRET} is not set.")
        try:
            claims = jwt.decode(
                token,
                self._secret,
                [_ALGORITHM],
                {"require": ["exp", "sub"], "verify_aud": False},
                leeway=_CLOCK_SECONDS,
            )
        except jwt.InvalidTokenError as error:
            raise _refused(f"The identity token is refused: {error}.") from None
        # PyJWT's leeway covers `exp` too, but a token must not outlive the time that it was given.
        if int(claims["exp"]) <= datetime.now(UTC).timestamp():
            raise _refused("The identity token is refused: Signature has expired.")
        if not claims["sub"] or claims["sub"] != storable(claims["sub"]):
            raise _refused("The identity token's subject is not plain text.")
        sites = claims.get("aud")
        return Identity(claims["sub"], sites if isinstance(sites, list | None) else [sites])

    def admit(self, identity: Identity, key: str) -> None:
        """Raises Refusal unless the site serves this visitor.

        An unknown site is refused elsewhere.
        """
        if (site := self._sites.get(key)) is None:
            return
        advice = f'Make it with sign_identity(user_id, site="{key}").'
        if identity.user is None:
            if site.require_identity:
                raise _anonymous()
        elif identity.sites is None:
            # The token must name its site, because user 42 of one site is not user 42 of another.
            if site.trusts_identity and len(self._sites) > 1:
                raise _refused(f"The identity token must name one of several sites. {advice}")
        elif key not in identity.sites:
            raise _refused(f"The identity token is for another site. {advice}")

    def sign_link(self, site: str, article: str) -> str:
        """Returns a signature that opens one article for a while. It says nothing of the user."""
        return self._signature(site, article, str(int(time.time()) + LINK_SECONDS))

    def may_read(self, site: str, article: str, signature: str, token: str | None) -> bool:
        """Returns whether a request may read an article.

        On a site that requires identity, it needs either a link's `signature` or an identity
        `token`.
        """
        if site not in self._sites or not self._sites[site].require_identity:
            return True
        expires = signature.partition(".")[0]
        if hmac.compare_digest(
            signature.encode(), self._signature(site, article, expires).encode()
        ):
            return time.time() < int(expires)
        try:
            self.admit(self.verify(token), site)
        except Refusal:
            return False
        return True

    def _signature(self, site: str, article: str, expires: str) -> str:
        signed = ascii([site, article, expires]).encode()
        return f"{expires}.{hmac.digest(self._link_key, signed, 'sha256').hex()}"


def _refused(message: str) -> Refusal:
    return Refusal(401, "bad_identity", message)


def _anonymous() -> Refusal:
    return Refusal(
        401,
        "no_identity",
        "This site serves only signed-in users. Name the user with data-identity or identify().",
    )

"""Decides who may use the dashboard.

Sessions and attempts are in the database, for all replicas.
"""

import hashlib
import hmac
import secrets
import time

import jwt
from starlette.requests import Request

from ..core.errors import Refusal
from ..store import Counters

SESSION_SECONDS = 12 * 3600
LINK_SECONDS = 3600
ATTEMPTS = 10
ATTEMPT_SECONDS = 15 * 60
_AUDIENCE = "pagehand-dashboard"


def sign_in_link(secret: str) -> str:
    """Returns the part after `/dashboard/` of a link that signs in. It works for `LINK_SECONDS`."""
    claims = {"aud": _AUDIENCE, "exp": int(time.time()) + LINK_SECONDS}
    return f"sign-in?token={jwt.encode(claims, _key(secret), 'HS256')}"


class Access:
    def __init__(self, counters: Counters, secret: str) -> None:
        self._counters = counters
        self._key = _key(secret)
        self._secret = self._sign("secret", secret)

    def with_secret(self, secret: str, address: str) -> str:
        """Signs in with the admin secret, and returns a new session. Raises Refusal."""
        right = hmac.compare_digest(self._sign("secret", secret), self._secret)
        return self._attempt(address, right, "That is not the admin secret.")

    def with_link(self, token: str, address: str) -> str:
        """Signs in with a link's token, and returns a new session. Raises Refusal."""
        try:
            jwt.decode(token, self._key, ["HS256"], {"require": ["exp"]}, audience=_AUDIENCE)
        except jwt.InvalidTokenError:
            right = False
        else:
            right = True
        wrong = "This link has expired or is incomplete. Get a new one, or use the admin secret."
        return self._attempt(address, right, wrong)

    def is_open(self, session: str) -> bool:
        return bool(session) and self._counters.read(self._session_key(session)) > 0

    def close(self, session: str) -> None:
        self._counters.add(self._session_key(session), SESSION_SECONDS, -1)

    def form_token(self, session: str) -> str:
        return self._sign("form", session)

    def is_form_token(self, session: str, token: str) -> bool:
        return hmac.compare_digest(self.form_token(session).encode(), token.encode())

    def _attempt(self, address: str, right: bool, wrong: str) -> str:
        # The attempt is counted before its result is used, so that parallel guesses cannot share
        # one attempt.
        attempts = f"dashboard:attempts:{address}"
        if self._counters.exceeds(attempts, ATTEMPT_SECONDS, ATTEMPTS):
            minutes = seconds_locked() // 60 + 1
            raise Refusal(429, "locked", f"Too many attempts. Try again in {minutes} min.")
        if not right:
            raise Refusal(403, "wrong", wrong)
        self._counters.add(attempts, ATTEMPT_SECONDS, -1)
        # A session is random and stored. A signed cookie would let guesses at the secret be tried
        # without the limit on attempts. The session is stored as a counter: windows start in 1970,
        # so a window whose length is a timestamp ends at that time.
        session = secrets.token_urlsafe(32)
        self._counters.add(self._session_key(session), time.time() + SESSION_SECONDS)
        return session

    def _session_key(self, session: str) -> str:
        return f"dashboard:session:{self._sign('session', session)}"

    def _sign(self, purpose: str, text: str) -> str:
        return hmac.new(self._key, f"{purpose}:{text}".encode(), "sha256").hexdigest()


def seconds_locked() -> int:
    return ATTEMPT_SECONDS - int(time.time()) % ATTEMPT_SECONDS


def is_cross_origin(request: Request) -> bool:
    """Returns whether a browser says that another origin sent this, even just another port."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("Host")


def is_secure(request: Request) -> bool:
    """Returns whether the browser uses HTTPS, even if that ends at a proxy."""
    told = (request.headers.get(name, "") for name in ("Origin", "X-Forwarded-Proto"))
    return any(value.startswith("https") for value in (request.scope["scheme"], *told))


def _key(secret: str) -> bytes:
    # The key is made slow to derive, because whoever sees a link can test guesses against it
    # offline.
    return hashlib.pbkdf2_hmac("sha256", secret.encode(), _AUDIENCE.encode(), 100_000)

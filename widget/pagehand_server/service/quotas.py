"""How much a visitor, an address and a site may use. Replicas share the counts."""

import ipaddress
from dataclasses import dataclass

from ..core.config import Config
from ..core.errors import Refusal
from ..store import Counters
from ..store.counters import Also

_MINUTE = 60
_DAY = 86_400
# About ten steps. A tenth of a small site's day would not finish one visitor's question.
_LEAST_VISITOR_TOKENS = 50_000

# The default shares of a site's day. A user's is for 150 questions, with room to spare.
_USER_SHARE = 0.4
_ANONYMOUS_SHARE = 0.1
# An address may be an office, with all of the site's users.
_ADDRESS_SHARE = 0.9
# Anybody can start more conversations, so only the address holds an anonymous visitor back.
_ANONYMOUS_ADDRESS_SHARE = 0.5


@dataclass(frozen=True)
class Payer:
    """Whose shares a step is charged to."""

    site: str
    address: str
    #: The signed-in user, or else the conversation's token.
    visitor: str
    is_signed_in: bool


class Quotas:
    def __init__(self, config: Config, counters: Counters) -> None:
        self._config = config
        self._counters = counters
        self._proxies = [ipaddress.ip_network(proxy) for proxy in config.trusted_proxies]

    def count_address(self, kind: str, address: str) -> None:
        limit = self._config.limits.requests_per_address
        self._count(f"{kind}:{address}", limit, "requests_per_address")

    def count_visitor(self, name: str) -> None:
        limit = self._config.limits.requests_per_visitor
        self._count(f"visitor:{name}", limit, "requests_per_visitor")

    def count_tokens(
        self, payer: Payer, tokens: int, *, check: bool, also: Also | None = None
    ) -> None:
        """With `check`, raises Refusal, and counts nothing, if any share has none left."""
        key = f"tokens:{payer.site}"
        keys = [key, f"{key}:visitor:{payer.visitor}", f"{key}:address:{payer.address}"]
        if not payer.is_signed_in:
            keys.append(f"{key}:anonymous:{payer.address}")
        with self._counters.adding(keys, _DAY, tokens, also) as counts:
            # The step's own estimate, which knows nothing of the cache, is not held against it.
            if check and (spent := self._spent(payer, *(n - tokens for n in counts))):
                raise Refusal(429, "out_of_tokens", f"{spent} for today.")

    def _spent(
        self, payer: Payer, by_all: int, by_visitor: int, by_address: int, by_anonymous: int = 0
    ) -> str | None:
        day, limits = self._config.sites[payer.site].daily_tokens, self._config.limits
        if by_all >= day:
            return "The site has used its daily_tokens"
        share = day * (_USER_SHARE if payer.is_signed_in else _ANONYMOUS_SHARE)
        least = min(_LEAST_VISITOR_TOKENS, day / 2)
        if by_visitor > (limits.tokens_per_visitor or max(share, least)):
            return "This visitor has used limits.tokens_per_visitor"
        is_over = by_address > (limits.tokens_per_address or day * _ADDRESS_SHARE) or (
            by_anonymous > (limits.tokens_per_address or day * _ANONYMOUS_ADDRESS_SHARE)
        )
        if is_over and not self._is_ours(payer.address):
            return "This address has used limits.tokens_per_address"
        return None

    def _is_ours(self, address: str) -> bool:
        """Whether it is a proxy's, which has not said whose request this is."""
        try:
            start = ipaddress.ip_network(address).network_address
        except ValueError:  # A Unix socket has none.
            return True
        return start.is_unspecified or any(start in proxy for proxy in self._proxies)

    def _count(self, key: str, limit: int, name: str) -> None:
        if self._counters.passes(key, _MINUTE, limit):
            raise Refusal(429, "rate_limited", f"Over limits.{name}, {limit} a minute.")

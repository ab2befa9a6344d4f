"""Limits how much a visitor, an address and a site may use. Replicas share the counts."""

import ipaddress
from dataclasses import dataclass

from ..core.config import Config
from ..core.errors import Refusal
from ..store import Counters
from ..store.counters import Also

_MINUTE = 60
_DAY = 86_400
# A visitor's share is at least this, about ten steps, because a tenth of a small site's day would
# not finish one question.
_LEAST_VISITOR_TOKENS = 50_000

# The default shares of a site's `daily_tokens`. A signed-in user's covers 150 questions, with room
# to spare.
_USER_SHARE = 0.4
_ANONYMOUS_SHARE = 0.1
# An address has a large share, since it may be an office with all of the site's users.
_ADDRESS_SHARE = 0.9
# An anonymous visitor can start any number of conversations, so only this share really limits them.
_ANONYMOUS_ADDRESS_SHARE = 0.5


@dataclass(frozen=True)
class Payer:
    """The site, address and visitor whose quotas a step is charged to."""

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
        """Adds tokens to each of the payer's quotas.

        With `check`, raises Refusal and adds nothing if one of them is already used up.
        """
        key = f"tokens:{payer.site}"
        keys = [key, f"{key}:visitor:{payer.visitor}", f"{key}:address:{payer.address}"]
        if not payer.is_signed_in:
            keys.append(f"{key}:anonymous:{payer.address}")
        with self._counters.adding(keys, _DAY, tokens, also) as counts:
            # The check leaves out the step's own estimate, which ignores the cache and may be far
            # too high.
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
        if is_over and not self._is_proxy(payer.address):
            return "This address has used limits.tokens_per_address"
        return None

    def _is_proxy(self, address: str) -> bool:
        """Returns whether this is the address of a proxy that did not say whose request it sent."""
        try:
            start = ipaddress.ip_network(address).network_address
        except ValueError:  # A Unix socket has no address.
            return True
        return start.is_unspecified or any(start in proxy for proxy in self._proxies)

    def _count(self, key: str, limit: int, name: str) -> None:
        if self._counters.exceeds(key, _MINUTE, limit):
            raise Refusal(429, "rate_limited", f"Over limits.{name}, {limit} a minute.")

"""How much a visitor, an address and a site may use. Replicas share the counts."""

import ipaddress

from starlette.requests import Request

from ..core.config import Config
from ..core.errors import Refusal
from ..store import Counters
from ..store.counters import Also

_MINUTE = 60
_DAY = 86_400
# About ten steps. A tenth of a small site's day would not finish one visitor's question.
_LEAST_VISITOR_TOKENS = 50_000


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
        self,
        site: str,
        address: str,
        visitor: str,
        tokens: int,
        *,
        check: bool,
        also: Also | None = None,
    ) -> None:
        """With `check`, raises Refusal, and counts nothing, if any of the three has none left."""
        key = f"tokens:{site}"
        keys = [key, f"{key}:address:{address}", f"{key}:visitor:{visitor}"]
        with self._counters.adding(keys, _DAY, tokens, also) as counts:
            if check and (spent := self._spent(site, address, *(n - tokens for n in counts))):
                raise Refusal(429, "out_of_tokens", f"{spent} for today.")

    def _spent(
        self, site: str, address: str, by_all: int, by_address: int, by_visitor: int
    ) -> str | None:
        day, limits = self._config.sites[site].daily_tokens, self._config.limits
        if by_all >= day:
            return "The site has used its daily_tokens"
        least = min(_LEAST_VISITOR_TOKENS, day / 2)
        if by_visitor > (limits.tokens_per_visitor or max(day / 10, least)):
            return "This visitor has used limits.tokens_per_visitor"
        # An address that has the site to itself may be an office, or all of the site's visitors.
        alone = by_all - by_address < day / 100
        share = limits.tokens_per_address or day * (0.9 if alone else 0.5)
        if by_address > share and not self._is_ours(address):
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


def client_address(request: Request) -> str:
    """One customer of an IPv6 network has a whole /64."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host[:100]
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))

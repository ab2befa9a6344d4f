"""How much a visitor, an address and a site may use. Replicas share the counts."""

import ipaddress

from starlette.requests import Request

from ..core.config import Config
from ..core.errors import Refusal
from ..store import Counters

_MINUTE = 60
_DAY = 86_400


class Quotas:
    def __init__(self, config: Config, counters: Counters) -> None:
        self._config = config
        self._counters = counters

    def count_address(self, kind: str, address: str) -> None:
        limit = self._config.limits.requests_per_address
        self._count(f"{kind}:{address}", limit, "requests_per_address")

    def count_visitor(self, name: str) -> None:
        limit = self._config.limits.requests_per_visitor
        self._count(f"visitor:{name}", limit, "requests_per_visitor")

    def count_tokens(self, site: str, tokens: int, *, check: bool) -> None:
        before = self._counters.add(f"tokens:{site}", _DAY, tokens) - tokens
        if check and before >= self._config.sites[site].daily_tokens:
            raise Refusal(429, "out_of_tokens", "The site has used its daily_tokens for today.")

    def _count(self, key: str, limit: int, name: str) -> None:
        if self._counters.add(key, _MINUTE) > limit:
            raise Refusal(429, "rate_limited", f"Over limits.{name}, {limit} a minute.")


def client_address(request: Request) -> str:
    """One customer of an IPv6 network has a whole /64."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host[:100]
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))

"""Finds the address under which a request is counted against the quotas."""

import ipaddress

from starlette.requests import Request


def client_address(request: Request) -> str:
    """Returns the client's address. For IPv6 that is its /64, since one customer has all of it."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host[:100]
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))

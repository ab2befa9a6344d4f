"""Reads a store's public JSON API, and puts its failures into words for the visitor."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from .._contract.errors import RequestError
from .._runtime.page import Page, Response

MAX_RETRY_SECONDS = 3
_UNAVAILABLE = "The store's search is not available"


async def get(page: Page, address: str, params: Mapping[str, object]) -> Any:
    # With WordPress's plain permalinks, the address has a query already.
    query = ("&" if "?" in address else "?") + urlencode(params) if params else ""
    url, _ = page.resolve(address + query)
    response = await _fetch(page, url)
    wait = response.headers.get("retry-after", "")
    if response.status == 429 and wait.isdecimal() and int(wait) <= MAX_RETRY_SECONDS:
        await asyncio.sleep(int(wait))
        response = await _fetch(page, url)
    status = response.status
    if status == 429 or (status == 400 and "rate_limit_exceeded" in response.text):
        raise RequestError("The store is getting too many searches. Try again shortly.", status)
    if status >= 400:
        raise RequestError(f"{_UNAVAILABLE} (it answered {status}).", status, f"{_UNAVAILABLE}.")
    try:
        return json.loads(response.text)
    except ValueError:
        message = f"{_UNAVAILABLE} (its answer was not JSON)."
        raise RequestError(message, status, f"{_UNAVAILABLE}.") from None


async def _fetch(page: Page, url: str) -> Response:
    try:
        return await page.fetch("GET", url, {"Accept": "application/json"}, None)
    except ConnectionError:
        raise RequestError("The store's search could not be reached.") from None

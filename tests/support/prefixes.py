"""How much of one request to a provider its cache could serve in the next."""

import json
from itertools import takewhile


def _read(request):
    """In the order in which a model reads it: tools, instructions, messages."""
    body = request.raw
    told = [body.get(key) for key in ("tools", "instructions", "system", "systemInstruction")]
    messages = body.get("messages") or body.get("input") or body["contents"]
    plain = json.loads(json.dumps([told, messages]), object_hook=_unmarked)
    return json.dumps(plain, ensure_ascii=False)


def _unmarked(block):
    return {key: value for key, value in block.items() if key != "cache_control"}


def reusable(earlier, later):
    """As a share of the earlier request, less its page text and context."""
    text = _read(earlier)
    aside = len(json.dumps(earlier.aside, ensure_ascii=False))
    same = takewhile(lambda pair: pair[0] == pair[1], zip(text, _read(later), strict=False))
    return min(1, len(list(same)) / (len(text) - aside))

"""How the `basic` model treats 150 visitors' messages: `python -m bench.visitors`, in `tests/`.

Each site's messages are ordered by their SHA-256. The first half is for tuning, and `--misses`
lists its misses. The second half is only ever counted.
"""

import hashlib
import sys
import tomllib
from collections import Counter
from pathlib import Path

from pagehand._contract.word_forms import stem
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.models.basic import Message, Tool, ToolUse, respond

CASES = Path(__file__).parents[1] / "server" / "models" / "basic" / "visitors.toml"
RIGHT = "right at once"
ASKED = "right tool, with a form or a choice"
NOTHING = "no call, though one was wanted"
DOUBTED = "wrong tool, with doubt shown"
WRONG_READ = "wrong read"
WRONG_WRITE = "wrong write, with no doubt shown"
VERDICTS = (RIGHT, ASKED, NOTHING, DOUBTED, WRONG_READ, WRONG_WRITE)


def declared(tools):
    """Tools from their short form in TOML."""
    found = []
    for name, given in tools.items():
        fields = given.get("fields", {})
        properties = {
            key.rstrip("?"): {"type": schema} if isinstance(schema, str) else schema
            for key, schema in fields.items()
        }
        required = [key for key in fields if not key.endswith("?")]
        parameters = {"type": "object", "properties": properties, "required": required}
        options = {key: value for key, value in given.items() if key != "fields"}
        found.append(Tool(name, parameters=parameters, **options))
    return found


def _plain(tool, arguments):
    """Without defaults, letter case or plurals."""
    return {
        key: [stem(word) for word in value.casefold().split()] if isinstance(value, str) else value
        for key, value in arguments.items()
        if value != tool.parameters["properties"][key].get("default")
    }


def _verdict(reply, label, tools):
    wanted = label[0] if label else None
    if "tool" in (memo := reply.memo or {}):
        return ASKED if wanted in (memo["tool"], *memo.get("tools", {}).values()) else DOUBTED
    if not reply.calls:
        return NOTHING if wanted else RIGHT
    call, tool = reply.calls[0], tools[reply.calls[0].name]
    if call.asks:
        return ASKED if wanted == call.name else DOUBTED
    alone = call.name == wanted and len(reply.calls) == 1
    if alone and _plain(tool, call.arguments) == _plain(tool, label[1]):
        return RIGHT
    return WRONG_READ if tool.read_only else WRONG_WRITE


def judge(embed, *, tuning):
    """For each message of one half: its verdict, itself and the reply."""
    for site in tomllib.loads(CASES.read_text(encoding="utf-8")).values():
        tools = declared(site["tools"])
        keys = sorted(site["says"], key=lambda key: hashlib.sha256(key.encode()).digest())
        for key in keys[: len(keys) // 2] if tuning else keys[len(keys) // 2 :]:
            scene, _, text = key.rpartition(" > ")
            history = []
            if scene:
                said, name, arguments, result = site["scenes"][scene]
                call = ToolUse(name, arguments, "succeeded", result)
                history = [Message("user", said), Message("assistant", calls=[call])]
                history.append(respond(history, tools, embed))
            reply = respond([*history, Message("user", text)], tools, embed)
            yield _verdict(reply, site["says"][key], {t.name: t for t in tools}), key, reply


if __name__ == "__main__":
    embedder = Embedder.load()
    tuned, unseen = (list(judge(embedder, tuning=half)) for half in (True, False))
    for verdict, key, reply in tuned if "--misses" in sys.argv else ():
        if verdict != RIGHT:
            calls = [(call.name, call.arguments, call.asks) for call in reply.calls]
            print(f"{verdict}: {key}\n    {reply.text[:100]!r} {calls or reply.choices}")
    counts = [Counter(verdict for verdict, *_ in half) for half in (tuned, unseen)]
    print(f"{'':36} Tuning  Other")
    for verdict in VERDICTS:
        print(f"{verdict:36} {counts[0][verdict]:6} {counts[1][verdict]:6}")

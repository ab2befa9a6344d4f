"""What a package adds to the first call: bytes, time, and the longest freeze."""

import json
from collections import defaultdict
from statistics import median

from bench.rig import rigged
from bench.start import CALL, in_turn, visit
from bench.tables import show, spread
from support.wheels import REAL

#: What each page adds to `pages/tools.py`.
PAGES = {
    "None": lambda tools: tools,
    "pydantic, for a model in the script": lambda tools: (
        f"import pydantic\nclass Order(pydantic.BaseModel):\n    id: str\n{tools}"
    ),
    "numpy, for the tool that is called": lambda tools: tools.replace(
        "@chat.tool(", '@chat.tool(packages=["numpy"], ', 1
    ),
}


def packages(rounds):
    seen, send = defaultdict(list), f"Pagehand.sendMessage({json.dumps(CALL)})"
    with rigged(stock=False, packages=REAL) as rig:
        for title in in_turn(list(PAGES), rounds):
            url = rig.publish("pagehand", eager=True, script=send, edit=PAGES[title])
            with rig.browser() as context:
                for cache in ("cold", "warm"):
                    with context.new_page() as page:
                        figures = visit(rig, page, url)
                    figures["sent"] = sum(figures["sent"].values())
                    for name, value in figures.items():
                        seen[title, name, cache].append(value)
    rows = [
        [
            title,
            f"{median(seen[title, 'sent', 'cold']):,.0f}",
            *(spread(seen[title, "returned", cache], "ms") for cache in ("cold", "warm")),
            spread(seen[title, "freeze", "cold"], "ms"),
        ]
        for title in PAGES
    ]
    show("Until the first call has returned", ["Package", "Bytes", "Cold", "Warm", "Freeze"], rows)

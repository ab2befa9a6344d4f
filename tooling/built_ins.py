"""Prints the built-in tools' declarations, for a page with `data-declarations` to offer.

They come with the release and not with a site's file, which an upgrade would then make stale.
"""

import json
import sys

from tooling.commands import ROOT


def main() -> None:
    # A wheel is built where the SDK is not installed.
    sys.path.insert(0, str(ROOT / "sdk"))
    from pagehand._builtins import catalog, navigate
    from pagehand._contract.declaration import declare

    tools = {}
    for name, module in (("search_products", catalog), ("navigate", navigate)):
        tool = declare({"name": name, **module.DECLARATION})
        tools[name] = {
            "name": name,
            "description": tool.description,
            "parameters": tool.parameters,
            "options": tool.options() | {"builtIn": True},
        }
    sys.stdout.write(json.dumps(tools))


if __name__ == "__main__":
    main()

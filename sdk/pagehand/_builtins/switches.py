"""Decides which built-in tools a page has. A tool's module is imported only if it is on."""

from functools import cached_property, partial

from .._contract.declaration import declare
from .._runtime.page import Page
from .._runtime.tool import Arguments, Tool
from .._signature.call import Call


class BuiltIns:
    def __init__(self, page: Page) -> None:
        self._page = page

    def active(self) -> list[Tool]:
        """Returns the built-in tools that are on, unless a site's own tool has the name."""
        state = self._page.state()
        on = state.get("builtInTools", {})
        tools = [self._search_products] if on.get("catalog") and state.get("store") else []
        tools += [self._navigate] if on.get("navigate") else []
        return [tool for tool in tools if not self._page.owner(tool.declaration.name)]

    @cached_property
    def _search_products(self) -> Tool:
        from . import catalog as _catalog

        run = partial(_catalog.search_products, self._page)
        return Tool(
            declare({"name": "search_products", **_catalog.DECLARATION}), {}, run, built_in=True
        )

    @cached_property
    def _navigate(self) -> Tool:
        from . import navigate as _navigate

        run = partial(_navigate.navigate, self._page)
        declaration = declare({"name": "navigate", **_navigate.DECLARATION})

        def vet(arguments: Arguments, call: Call) -> object:
            return _navigate.destination(self._page, arguments)

        return Tool(declaration, {}, run, built_in=True, vet=vet)

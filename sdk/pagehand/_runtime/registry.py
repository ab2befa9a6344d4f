"""The tools that Python has registered in this page."""

from collections.abc import Callable

from .._contract.errors import RegistrationError
from .page import Page
from .tool import Tool


class Registry:
    def __init__(self, page: Page, built_ins: Callable[[], list[Tool]]) -> None:
        self._page = page
        self._tools: dict[str, Tool] = {}
        self._built_ins = built_ins
        self.mask_errors = False
        self.on_change: Callable[[], None] = lambda: None

    def add(self, tool: Tool) -> None:
        name = tool.declaration.name
        if refusal := self._page.claim(name):
            raise RegistrationError(f'Tool "{name}": {refusal}')
        self._tools[name] = tool
        self.on_change()

    def remove(self, name: str) -> bool:
        self._tools.pop(name, None)
        existed = self._page.release(name)
        if existed:
            self.on_change()
        return existed

    def get(self, name: str) -> Tool | None:
        """Returns the tool with this name: the site's own, or else a built-in one."""
        if tool := self._own(name):
            return tool
        return next((t for t in self._built_ins() if t.declaration.name == name), None)

    def tools(self) -> list[Tool]:
        """Returns the site's own tools, without the built-in ones."""
        return [tool for name in list(self._tools) if (tool := self._own(name))]

    def offered(self) -> list[Tool]:
        return [*self.tools(), *self._built_ins()]

    def _own(self, name: str) -> Tool | None:
        # JavaScript may have replaced or removed the tool since Python registered it.
        if self._page.owner(name) != "python":
            self._tools.pop(name, None)
        return self._tools.get(name)

"""The page's chat, as Python sees it."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, Unpack, overload

from ._builtins.switches import BuiltIns
from ._contract.errors import RegistrationError
from ._contract.json_data import UnserializableError, plain
from ._options import Definition, Function, ToolFields, ToolOptions, spelled_out
from ._runtime.events import Callback, Events
from ._runtime.page import Page, Send
from ._runtime.registry import Registry
from ._runtime.session import Session
from ._runtime.tool import check_keywords, definition_of, from_definition

Token = str | None


class Chat:
    """Get it from `pagehand.get_instance()`. Every method works before the frame is ready."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._registry = Registry(page, BuiltIns(page).active)
        self._events = Events(page)
        page.attach(self._connect, self._events.emit)

    @spelled_out(ToolFields)
    def register_tool(
        self, definition: Definition | None = None, /, **fields: Unpack[ToolFields]
    ) -> None:
        """Offer a tool to the assistant, replacing any of the same name.

        Give one dict or keywords: `name`, `description`, `parameters` (a JSON Schema), `handler`
        (or `execute`), which gets the arguments as one dict, and any option of `tool`.
        """
        check_keywords(fields)
        if definition is not None and not isinstance(definition, Mapping):
            raise RegistrationError(
                f"register_tool takes one dict or keywords; got {definition!r}. "
                "For a function with type hints, use chat.tool."
            )
        self._registry.add(from_definition({**(definition or {}), **fields}))

    @overload
    def tool(self, function: Function, /, **options: Unpack[ToolOptions]) -> Function: ...
    @overload
    def tool(self, /, **options: Unpack[ToolOptions]) -> Callable[[Function], Function]: ...
    @spelled_out(ToolOptions)
    def tool(self, function: Function | None = None, /, **options: Unpack[ToolOptions]) -> Any:
        """Register a function as a tool, with a schema from its hints and docstring.

        Options:
            name: Instead of the function's name.
            description: Instead of its docstring.
            parameters: A JSON Schema, instead of the one from its hints.
            label: What the chat shows while the tool runs.
            read_only: The tool changes nothing, so it may run beside others and be retried.
            confirm: The card's question, such as "Cancel order {order_id}?". A write asks even
                without one, unless this is False. True makes a read ask too.
            timeout: Seconds that the handler may take.
            examples: Questions that the tool answers, which guide the `basic` model.
            packages: Those of the site's packages to load before the first call.
        """
        check_keywords(options)

        def register(function: Function) -> Function:
            self.register_tool(definition_of(function, options))
            return function

        return register if function is None else register(function)

    def unregister_tool(self, name: str) -> bool:
        """Withdraw a tool. Returns whether it existed."""
        if not isinstance(name, str):
            raise TypeError(f"unregister_tool takes the tool's name; got {name!r}.")
        return self._registry.remove(name.strip())

    def get_registered_tools(self) -> list[dict[str, Any]]:
        """The tools registered from Python, as dicts that `register_tool` accepts."""
        return [dict(tool.definition) for tool in self._registry.tools()]

    @property
    def status(self) -> str:
        """One of "loading", "idle", "thinking" and "answering"."""
        return str(self._page.state()["status"])

    def send_message(self, text: str) -> str:
        """Ask as the visitor. Returns "sent", or "busy" while an answer is under way."""
        return str(self._page.command("sendMessage", text))

    def get_messages(self) -> list[dict[str, str]]:
        """The conversation so far, each message with `id`, `role` and `text`. Empty until ready."""
        return self._page.conversation()

    def on(self, event: str, callback: Callback) -> Callable[[], None]:
        """Follow "ready", "status", "message", "call" or "error". Returns what unsubscribes."""
        return self._events.on(event, callback)

    def open(self) -> None:
        """Show the chat."""
        self._page.command("open")

    def close(self) -> None:
        """Hide the chat."""
        self._page.command("close")

    def set_context(self, value: object) -> None:
        """Tell the assistant about the page or the visitor, replacing what it was told before.

        `value` is anything that a tool could return. None clears it.
        """
        try:
            context = plain(value, self._page.foreign)
        except UnserializableError as error:
            raise TypeError(f"set_context takes what a tool could return, but {error}.") from None
        self._page.command("setContext", context)

    def identify(self, token: Token | Callable[[], Token | Awaitable[Token]]) -> None:
        """Name the signed-in user, with a token from `pagehand_server.sign_identity`.

        Or give a function, sync or async, that returns one. It is called now, and again whenever
        the token has expired. None is a sign-out.
        """
        if not callable(token):
            self._page.command("identify", _token(token))
            return

        async def fresh() -> Token:
            made = token()
            return _token(await made if inspect.isawaitable(made) else made)

        self._page.identify_by(fresh)

    def reset(self) -> None:
        """Forget the conversation, the identity and the context, as on a log-out."""
        self._page.command("reset")

    registerTool = register_tool
    unregisterTool = unregister_tool
    getRegisteredTools = get_registered_tools
    sendMessage = send_message
    getMessages = get_messages
    setContext = set_context

    def _configure(
        self, built_in_tools: object = None, on_navigate: Any = None, mask_errors: object = None
    ) -> None:
        """Applies the options of `init`. None leaves a setting as it is."""
        switches = {} if built_in_tools is None else built_in_tools
        if not isinstance(switches, Mapping) or not all(
            name in ("catalog", "navigate", "analysis") and isinstance(on, bool)
            for name, on in switches.items()
        ):
            raise TypeError(
                'built_in_tools takes "catalog", "navigate" and "analysis", each True or False, '
                f'as in {{"navigate": True}}; got {built_in_tools!r}.'
            )
        if on_navigate is not None and not callable(on_navigate):
            raise TypeError(f"on_navigate must be a function of the path; got {on_navigate!r}.")
        if mask_errors is not None and not isinstance(mask_errors, bool):
            raise TypeError(f"mask_errors must be True or False; got {mask_errors!r}.")
        if mask_errors is not None:
            self._registry.mask_errors = mask_errors
        if on_navigate is not None:
            self._page.on_navigate = on_navigate
        if switches:
            self._page.command("init", {"builtInTools": dict(switches)})
            self._registry.on_change()

    def _add_all(self, tools: Iterable[Definition | Callable[..., Any]]) -> None:
        for tool in tools:
            if not callable(tool):
                self.register_tool(tool)
            elif not self._has_function(tool):
                # Registering it again would lose its decorator's options.
                self.tool(tool)

    def _has_function(self, function: object) -> bool:
        handlers = (tool.definition.get("handler") for tool in self._registry.tools())
        return any(getattr(handler, "function", None) == function for handler in handlers)

    def _connect(self, send: Send) -> Send:
        session = Session(self._page, self._registry, send)
        self._registry.on_change = session.tools_changed
        return session.receive


def _token(value: object) -> Token:
    if value is not None and not isinstance(value, str):
        kind = type(value).__name__
        raise TypeError(
            "identify takes the text that sign_identity returns, or a function that returns it; "
            f"got {kind}."
        )
    return value

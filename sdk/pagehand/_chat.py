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
from ._runtime.tool import Tool, check_keywords, definition_of, from_definition

Token = str | None


class Chat:
    """The page's chat. Get it from `pagehand.get_instance()` or `pagehand.init()`.

    Every method works before the chat has loaded. A method whose name has several words also has
    the camelCase name that JavaScript uses, such as `registerTool`.
    """

    def __init__(self, page: Page) -> None:
        self._page = page
        self._registry = Registry(page, BuiltIns(page).active)
        self._events = Events(page)
        page.attach(self._connect, self._events.emit)

    @spelled_out(ToolFields)
    def register_tool(
        self, definition: Definition | None = None, /, **fields: Unpack[ToolFields]
    ) -> None:
        """Offer a tool whose JSON Schema you write yourself. It replaces any tool of that name.

        For a function with type hints, `tool` is shorter. Every option of `tool` works here too.

        Args:
            definition: The keywords as one dict.

        Keyword Args:
            name (str): Up to 64 letters, digits and underscores, not starting with a digit.
            description (str): What the tool does, and when the model should use it.
            parameters (dict): A JSON Schema of type `"object"`. Leave it out for no arguments.
            handler (Callable): A function, sync or async, that gets the arguments as one dict. It
                gets the `Call` too if it has a parameter named `call`. `execute` means the same.

        Raises:
            RegistrationError: The definition is wrong. The message names the field.

        Examples:
            ```python
            chat.register_tool(
                name="get_order",
                description="Return one of the customer's orders.",
                parameters={"type": "object", "properties": {"id": {"type": "string"}}},
                handler=lambda arguments: pagehand.request("GET", "/api/order", params=arguments),
                read_only=True,
            )
            ```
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
        """Offer a function to the assistant. It replaces any tool of that name.

        Use it as a decorator, with or without options. The function may be sync or async, and is
        returned unchanged. Its docstring tells the model what it does, and its type hints become
        the schema of its arguments. A tool that is not `read_only` is a write, and waits for the
        visitor's approval.

        Args:
            function: The tool's handler. Every parameter needs a type hint.

        Keyword Args:
            name (str): The tool's name, instead of the function's.
            description (str): What the model is told, instead of the docstring.
            parameters (dict): A JSON Schema, instead of the one from the hints.
            label (str): What the chat shows while the tool runs. By default, its name. It can
                name arguments, as in `"Reading order {order_id}"`.
            read_only (bool): The tool changes nothing, so it runs without approval, may run beside
                others, and may be retried.
            confirm (str | bool | Callable): The question on the approval card, such as
                `"Cancel order {order_id}?"`. `True` asks a general question, even for a read.
                `False` lets a write run without asking, except on the `basic` model.
                A function, sync or async, gets the handler's arguments and returns the question or
                a `pagehand.Confirm`. It may run many times, so it must change nothing.
            timeout (float): Seconds that the handler may take. By default, the site's `timeout`.
            examples (list[str]): Questions that the tool answers, which guide the `basic` model.
            packages (list[str]): Those of the site's packages to load before the first call.

        Raises:
            RegistrationError: An option or a hint is wrong. The message names it.

        Examples:
            ```python
            @chat.tool(confirm="Cancel order {order_id}?")
            async def cancel_order(order_id: str) -> dict:
                '''Cancel an order that has not shipped.'''
                return await pagehand.request("POST", "/api/cancel", json={"id": order_id})
            ```
        """
        check_keywords(options)

        def register(function: Function) -> Function:
            self.register_tool(definition_of(function, options))
            return function

        return register if function is None else register(function)

    def unregister_tool(self, name: str) -> bool:
        """Withdraw a tool. The change counts from the model's next step.

        Args:
            name: The tool's name.

        Returns:
            Whether there was such a tool.

        Examples:
            ```python
            chat.unregister_tool("cancel_order")
            ```
        """
        if not isinstance(name, str):
            raise TypeError(f"unregister_tool takes the tool's name; got {name!r}.")
        return self._registry.remove(name.strip())

    def get_registered_tools(self) -> list[dict[str, Any]]:
        """Return the tools registered from Python, as dicts that `register_tool` accepts.

        Examples:
            ```python
            names = [tool["name"] for tool in chat.get_registered_tools()]
            ```
        """
        return [dict(tool.definition) for tool in self._registry.tools()]

    @property
    def status(self) -> str:
        """What the chat is doing: `"loading"`, `"idle"`, `"thinking"` or `"answering"`.

        It is `"idle"` while a card waits for the visitor.
        """
        return str(self._page.state()["status"])

    def send_message(self, text: str) -> str:
        """Open the chat, and send a message as if the visitor had typed it.

        Args:
            text: The message.

        Returns:
            `"sent"`, or `"busy"` if an answer is under way. Then nothing is sent.

        Examples:
            ```python
            chat.send_message("Where is my order?")
            ```
        """
        return str(self._page.command("sendMessage", text))

    def get_messages(self) -> list[dict[str, str]]:
        """Return the conversation so far, including what was said before the page loaded.

        Returns:
            A dict with `id`, `role` and `text` for each message. It is empty before `"ready"`.

        Examples:
            ```python
            transcript = [f"{said['role']}: {said['text']}" for said in chat.get_messages()]
            ```
        """
        return self._page.conversation()

    def on(self, event: str, callback: Callback) -> Callable[[], None]:
        """Call a function each time that something happens in the chat.

        | Event | The callback gets |
        |---|---|
        | `"ready"` | Nothing. If the chat is ready already, it is called at once |
        | `"status"` | The new `status` |
        | `"message"` | A dict with `id`, `role` and `text`, once a message is whole |
        | `"call"` | A dict with `id`, `name`, `arguments` and `state` |
        | `"error"` | A dict with `code` and `message`, when a turn or Python's start fails |

        A call's `state` is first `"running"`, if this page runs it. A second event says how it
        ended, and adds `result` and `durationMs`.

        Args:
            event: One of the names above.
            callback: A function, sync or async, with one parameter or none. If it raises, the
                traceback goes to the browser's console.

        Returns:
            A function that ends the subscription.

        Examples:
            ```python
            unsubscribe = chat.on("message", lambda message: print(message["text"]))
            ```
        """
        return self._events.on(event, callback)

    def open(self) -> None:
        """Show the chat, as a click on the launcher does."""
        self._page.command("open")

    def close(self) -> None:
        """Hide the chat. The conversation stays."""
        self._page.command("close")

    def set_context(self, value: object) -> None:
        """Tell the assistant about the page or the visitor, replacing what it was told before.

        The context lasts until the user changes or the page unloads. A visitor can forge it, and
        the model may quote it, so put no secret in it and base no permission on it.

        Args:
            value: Anything that a tool could return. `None` clears the context. Or a function,
                sync or async, that returns such a value, and is called for each message.

        Raises:
            TypeError: The value has no JSON form.

        Examples:
            ```python
            chat.set_context({"plan": "pro"})
            ```
        """

        def as_data(given: object) -> Any:
            try:
                return plain(given, self._page.foreign)
            except UnserializableError as error:
                message = f"set_context takes what a tool could return, but {error}."
                raise TypeError(message) from None

        if not callable(value):
            self._page.command("setContext", as_data(value))
            return

        async def fresh() -> Any:
            made = value()
            return as_data(await made if inspect.isawaitable(made) else made)

        self._page.set_context_by(fresh)

    def identify(self, token: Token | Callable[[], Token | Awaitable[Token]]) -> None:
        """Name the signed-in user, so that their conversation opens only for them.

        Args:
            token: A token that your server made with `pagehand_server.sign_identity`, or `None`
                for a sign-out. Or a function, sync or async, that returns one of those. It is
                called now, and again whenever the token has expired.

        Examples:
            ```python
            async def fresh_token():
                return (await pagehand.request("GET", "/api/identity"))["identity"]


            chat.identify(fresh_token)
            ```
        """
        if not callable(token):
            self._page.command("identify", _token(token))
            return

        async def fresh() -> Token:
            made = token()
            return _token(await made if inspect.isawaitable(made) else made)

        self._page.identify_by(fresh)

    def reset(self) -> None:
        """Forget the conversation, the identity and the context, in every tab.

        A single-page app calls this when the user signs out.
        """
        self._page.command("reset")

    registerTool = register_tool
    unregisterTool = unregister_tool
    getRegisteredTools = get_registered_tools
    sendMessage = send_message
    getMessages = get_messages
    setContext = set_context

    def _configure(
        self,
        built_in_tools: object = None,
        on_navigate: Any = None,
        mask_errors: object = None,
        api_headers: Any = None,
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
        if api_headers is not None and not callable(api_headers):
            kind = type(api_headers).__name__
            raise TypeError(f"api_headers must be a function that returns headers; got {kind}.")
        if api_headers is not None:
            self._page.api_headers = api_headers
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
        session = Session(self._page, self._registry, send, self._operation)
        self._registry.on_change = session.tools_changed
        return session.receive

    def _operation(self, given: Mapping[str, Any], limit: int) -> Tool:
        from ._operations.tool import operation_tool  # Only a site with an API downloads it.

        return operation_tool(self._page, given, limit)


def _token(value: object) -> Token:
    if value is not None and not isinstance(value, str):
        kind = type(value).__name__
        raise TypeError(
            "identify takes the text that sign_identity returns, or a function that returns it; "
            f"got {kind}."
        )
    return value

"""A pydantic-ai Agent in this process, through pydantic-ai's own AG-UI adapter."""

import logging
import pkgutil
import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from ag_ui.core import BaseEvent, RunAgentInput
from pydantic_ai import DeferredToolRequests, RunContext
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ModelAPIError
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, ExternalToolset, ToolsetTool, WrapperToolset
from pydantic_ai.ui import NativeEvent
from pydantic_ai.ui.ag_ui import AGUIAdapter

from ...core.errors import SetupError
from ...core.model import Prompt
from ...core.prompt import tool_description
from ..llm.providers import tool_definition
from .fields import Json

logger = logging.getLogger("pagehand")


class InProcess:
    is_remote = False

    def __init__(self, site: str, name: str, folder: Path) -> None:
        # The agent's module is looked for in the config's folder, as uvicorn looks in the working
        # directory. `pagehand serve` has neither folder on its path.
        if (path := str(folder.resolve())) not in sys.path:
            sys.path.append(path)
        try:
            agent = pkgutil.resolve_name(name)
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"
            raise SetupError(f"sites.{site}.agent: {name!r} cannot be loaded. {reason}") from error
        if not isinstance(agent, AbstractAgent):
            raise SetupError(
                f"sites.{site}.agent: expected a pydantic-ai Agent, but {name!r} is a "
                f"{type(agent).__name__}. Serve any other agent over AG-UI, and give its address."
            )
        self._agent: AbstractAgent[Any, Any] = agent
        self._site = site
        self._clashes: set[str] = set()

    async def run(self, given: Json, prompt: Prompt) -> AsyncGenerator[object]:
        whole = RunAgentInput.model_validate(given)
        if prompt.aside:
            # The aside joins the visitor's latest message, which is where a model gets it.
            question = next(m for m in reversed(whole.messages) if m.role == "user")
            question.content = f"{question.content}\n\n{prompt.aside}"
        # The history bypasses the adapter's input, which the adapter distrusts and would strip of a
        # provider's signatures.
        bare = whole.model_copy(update={"messages": [], "tools": []})
        adapter: AGUIAdapter[Any, Any] = AGUIAdapter(self._agent, bare, include_usage=True)
        tools = [tool_definition(t.name, tool_description(t), t.parameters) for t in prompt.tools]
        told = {entry.description: entry.value for entry in whole.context or ()}
        native = adapter.run_stream_native(
            message_history=adapter.load_messages(whole.messages),
            output_type=[self._agent.output_type, DeferredToolRequests],
            instructions=told["instructions"],
            deps=prompt.visitor,
            capabilities=[_InChat(ExternalToolset(tools), self)],
        )
        events = adapter.transform_stream(self._logged(native))
        async with aclosing(cast(AsyncGenerator[BaseEvent], events)):
            async for event in events:
                yield event.model_dump(by_alias=True, exclude_none=True)

    async def _logged(self, native: AsyncIterator[NativeEvent]) -> AsyncGenerator[NativeEvent]:
        """Passes the events on, and logs an error's traceback.

        The adapter keeps only the error's message, which is too little to find a bug by.
        """
        try:
            async with aclosing(cast(AsyncGenerator[NativeEvent], native)):
                async for event in native:
                    yield event
        except Exception as error:
            # A provider's error is not logged here: it may quote a key, and its traceback is of no
            # use.
            if not isinstance(error, ModelAPIError):
                logger.error("Site %s: the agent raised an error.", self._site, exc_info=error)
            raise

    def note_clash(self, name: str) -> None:
        if name not in self._clashes:
            self._clashes.add(name)
            text = "Site %s: the agent has a tool named %s, so the chat's is left out."
            logger.warning(text, self._site, name)

    async def close(self) -> None:
        """Does nothing, since the agent belongs to the site, which may use it elsewhere too."""


@dataclass
class _InChat(AbstractCapability[Any]):
    offered: AbstractToolset[Any]
    owner: InProcess

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _OwnFirst(toolset, self.offered, self.owner)


@dataclass
class _OwnFirst(WrapperToolset[Any]):
    """Offers the agent's own tools, and the chat's tools whose names are still free.

    pydantic-ai would fail the run if two tools had one name.
    """

    offered: AbstractToolset[Any]
    owner: InProcess

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        own, offered = await super().get_tools(ctx), await self.offered.get_tools(ctx)
        for name in own.keys() & offered.keys():
            self.owner.note_clash(name)
        seen = {
            name: replace(tool, tool_def=_made_public(tool.tool_def)) for name, tool in own.items()
        }
        return seen | {name: tool for name, tool in offered.items() if name not in own}


def _made_public(tool: ToolDefinition) -> ToolDefinition:
    """Marks a tool as public, or the adapter would hide its calls, which the server must store."""
    return replace(tool, ui_visibility="public")

"""The server's `Backend`, which gives one request its access to the assistant."""

import time
from collections.abc import AsyncGenerator, Callable
from functools import cache, partial

from anyio import CancelScope

from ..core.backend import History, Result
from ..core.calls import CallRecord
from ..core.conversation import Conversation
from ..core.model import Model, Prompt, StepEvent
from ..core.usage import Usage
from . import tracing
from .assistant import Assistant
from .quotas import Payer


class _Watched:
    """A model, or an agent, whose steps pass through `watch`."""

    def __init__(
        self, model: Model, watch: Callable[[AsyncGenerator[StepEvent]], AsyncGenerator[StepEvent]]
    ) -> None:
        self._model, self._watch = model, watch
        self.asks_before_writes, self.close = model.asks_before_writes, model.close

    def __getattr__(self, name: str) -> object:
        return getattr(self._model, name)

    def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        return self._watch(self._model.step(prompt))


class Visit:
    def __init__(self, assistant: Assistant, address: str) -> None:
        self._assistant = assistant
        self.limits = assistant.limits
        self.articles, self.site = assistant.articles, assistant.site
        self.operations = assistant.operations
        self.address = address
        #: The signed-in user, who may hold many conversations; or else the conversation's token.
        self.visitor = ""
        self.token = ""
        #: The processor time that this request's work has taken so far.
        self.seconds = 0.0
        #: The key of the conversation's site, once the token has been looked up.
        self.site_key = ""

    @property
    def model(self) -> Model:
        return _Watched(self._assistant.models[self.site_key], self._watch)

    def _watch(self, events: AsyncGenerator[StepEvent]) -> AsyncGenerator[StepEvent]:
        if tracing.is_on():
            config, is_agent = self._assistant.config, self.site(self.site_key).agent
            about = None if is_agent else tracing.about_model(config.model, config.base_url)
            events = tracing.traced_step(events, about)
        return self._assistant.pace.step(self.address, events)

    def history(self, site: str) -> History | None:
        return self._assistant.history if self.site(site).history else None

    async def create(self, site: str, subject: str | None) -> tuple[str, Conversation]:
        self.site(site)
        return await self.work(lambda: self._assistant.store.create(site, subject))

    async def change(
        self, token: str, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        ended: list[CallRecord] = []
        if tracing.is_on():
            change = tracing.watching_calls(change, ended)
        # The change is shielded, since what an agent has begun must be stored even if its client
        # hangs up.
        with CancelScope(shield=True):
            stored = await self.work(lambda: self._assistant.store.change(token, change))
        tracing.trace_calls(stored[0], ended)
        self._sign_sources(stored[0])
        return stored

    def _sign_sources(self, conversation: Conversation) -> None:
        """Signs the links to the conversation's articles, if the site requires identity.

        This happens after storing, so each response has fresh signatures and the database has none.
        """
        if self.site(conversation.site).require_identity:
            sign = cache(partial(self._assistant.identities.sign_link, conversation.site))
            for call in conversation.calls():
                call.sources = call.sources and [
                    source if source["url"] else source | {"signature": sign(source["id"])}
                    for source in call.sources
                ]

    async def work(self, task: Callable[[], Result]) -> Result:
        def timed() -> Result:
            started = time.thread_time()
            try:
                return task()
            finally:
                self.seconds += time.thread_time() - started

        return await self._assistant.work(timed)

    async def charge(
        self, site: str, tokens: int, *, check: bool, usage: Usage | None = None
    ) -> None:
        if not self._assistant.config.uses_basic(site):
            count = self._assistant.quotas.count_tokens
            payer = Payer(site, self.address, self.visitor, self.visitor != self.token)
            also = partial(self._assistant.spending.add, site, self.token, tokens, usage)
            await self.work(lambda: count(payer, tokens, check=check, also=also))

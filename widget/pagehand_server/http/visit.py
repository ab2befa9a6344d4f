"""The server's `Backend`: the assistant, as one request uses it."""

import time
from collections.abc import Callable

from ..core.backend import Result
from ..core.conversation import Conversation
from ..core.model import BASIC
from .assistant import Assistant


class Visit:
    def __init__(self, assistant: Assistant, address: str) -> None:
        self._assistant = assistant
        self.model, self.limits = assistant.model, assistant.limits
        self.articles, self.site = assistant.articles, assistant.site
        self.address = address
        #: The signed-in user, who may hold many conversations; or else the conversation's token.
        self.visitor = ""
        #: The processor time of its work so far.
        self.seconds = 0.0

    async def create(self, site: str, subject: str | None) -> tuple[str, Conversation]:
        self.site(site)
        return await self.work(lambda: self._assistant.store.create(site, subject))

    async def change(
        self, token: str, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        return await self.work(lambda: self._assistant.store.change(token, change))

    async def work(self, task: Callable[[], Result]) -> Result:
        def timed() -> Result:
            started = time.thread_time()
            try:
                return task()
            finally:
                self.seconds += time.thread_time() - started

        return await self._assistant.work(timed)

    async def charge(self, site: str, tokens: int, *, check: bool) -> None:
        if self._assistant.config.model != BASIC:
            count = self._assistant.quotas.count_tokens
            await self.work(lambda: count(site, self.address, self.visitor, tokens, check=check))

"""Everything that a running server holds, built once from its config."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from anyio import CapacityLimiter, to_thread

from ..core.backend import Result
from ..core.config import Config, Site
from ..core.errors import Refusal
from ..core.operations import Operations
from ..models import build_models
from ..store import Counters, Database, Offers, Spending, Store
from ..store.history import History
from ..store.sweeper import Sweeper
from .content import Content
from .identity import Identities
from .pace import Pace
from .quotas import Quotas

if TYPE_CHECKING:
    from ..articles.search.embedder import Embedder
    from ..openapi.site_api import SiteApi


class Assistant:
    def __init__(self, config: Config, file: Path | None = None) -> None:
        self.config = config
        self.limits = config.limits
        self.identities = Identities(config)
        #: The embedder, if anything has needed one. The dashboard uses it too.
        self.embed: Embedder | None = None
        self.content = Content(config, file, self._embedder)
        self.articles = self.content.articles
        self._apis: dict[str, SiteApi] = {}
        for key, site in config.sites.items():
            if site.api is not None:
                from ..openapi import site_api

                self._apis[key] = site_api.SiteApi(key, site.api, config.folder, self._embedder)
        self.models = build_models(config, self.embed)
        owned = (model.embed for model in self.models.values() if hasattr(model, "embed"))
        self.embed = self.embed or next(owned, None)
        self.database = Database(config.database, config.folder)
        self.store = Store(self.database)
        self.history = History(self.database)
        self.offers = Offers(self.database)
        self.spending = Spending(self.database)
        self.quotas = Quotas(config, Counters(self.database))
        self.pace = Pace(config.limits.heavy_share)
        # Database work has its own limit on threads. A locked database would otherwise fill the
        # shared ones, which also serve files.
        self._threads = CapacityLimiter(40)
        self.sweeper = Sweeper(self.database, config.retention_days)
        self.content.follow()

    def site(self, key: str) -> Site:
        if key not in self.config.sites:
            raise Refusal(404, "no_site", f"This server has no site with the key {key[:100]!r}.")
        return self.content.sites[key]

    def operations(self, site: str) -> Operations | None:
        return self._apis[site].catalog if site in self._apis else None

    def _embedder(self) -> "Embedder":
        # The embedder takes 100 MB, so it is imported only for articles or a large API.
        from ..articles.search.embedder import Embedder

        self.embed = self.embed or Embedder.load()
        return self.embed

    async def work(self, task: Callable[[], Result]) -> Result:
        return await to_thread.run_sync(task, limiter=self._threads)

    async def close(self) -> None:
        for model in set(self.models.values()):
            await model.close()
        self.content.close()
        for api in self._apis.values():
            api.close()
        self.sweeper.close()
        self.database.close()

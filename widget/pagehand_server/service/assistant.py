"""Everything that a running server holds, built once from its config."""

from collections.abc import Callable

from anyio import CapacityLimiter, to_thread

from ..articles.search.library import Library
from ..articles.search.tools import ArticleTools
from ..core.backend import Result
from ..core.config import Config, Site
from ..core.errors import Refusal
from ..core.offer import Articles
from ..models import build_models
from ..store import Counters, Database, Offers, Spending, Store
from ..store.history import History
from ..store.sweeper import Sweeper
from .identity import Identities
from .pace import Pace
from .quotas import Quotas


class Assistant:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.limits = config.limits
        self.identities = Identities(config)
        #: These two are by site key. A site without articles has no entry.
        self.libraries: dict[str, Library] = {}
        self.articles: dict[str, Articles] = {}
        embedder = None
        for key, site in config.sites.items():
            if site.articles is not None:
                # The embedder takes 100 MB, so it is imported only if a site has articles.
                from ..articles.ingest.folder import load_library
                from ..articles.search.embedder import Embedder

                embedder = embedder or Embedder.load()
                folder = config.folder / site.articles
                self.libraries[key] = load_library(folder, embedder, site.articles_url)
                self.articles[key] = ArticleTools(self.libraries[key])
        self.models = build_models(config, embedder)
        #: The embedder, if the articles or a model have loaded one. The dashboard uses it too.
        owned = (model.embed for model in self.models.values() if hasattr(model, "embed"))
        self.embed = embedder or next(owned, None)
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

    def site(self, key: str) -> Site:
        if key not in self.config.sites:
            raise Refusal(404, "no_site", f"This server has no site with the key {key[:100]!r}.")
        return self.config.sites[key]

    async def work(self, task: Callable[[], Result]) -> Result:
        return await to_thread.run_sync(task, limiter=self._threads)

    async def close(self) -> None:
        for model in set(self.models.values()):
            await model.close()
        self.sweeper.close()
        self.database.close()

"""`pagehand lock`: fetches what a start would download, so that the start needs no network."""

from functools import cache

from ..articles.ingest.folder import load_library
from ..articles.search.embedder import Embedder
from ..config_file import load_config
from ..openapi.site_api import SiteApi
from ..openapi.source import is_address
from ..packages.lock import LOCK_NAME
from ..packages.sites import site_packages


def run_lock(config_path: str) -> None:
    """Fills the caches. It opens no database and needs no secret, so it can run in a build."""
    config = load_config(config_path)
    for key, packages in site_packages(config).items():
        if pins := [f"{name} {found.pin.version}" for name, found in packages.items() if found.pin]:
            print(f"{LOCK_NAME} has, for {key}: {', '.join(pins)}.")

    @cache
    def embedder() -> Embedder:
        loaded = Embedder.load()
        print("The embedding model is in the cache.")
        return loaded

    for key, site in config.sites.items():
        if config.uses_basic(key):
            embedder()
        if site.articles is not None:
            library = load_library(config.folder / site.articles, embedder(), site.articles_url)
            print(f"Articles embedded for {key}: {len(library.articles)}.")
        if site.api is not None:
            if is_address(site.api.openapi):
                # A build may not reach the site, so assume that its API needs a search.
                embedder()
            else:
                # Loading an API embeds its operations if the server will have to search them.
                SiteApi(key, site.api, config.folder, embedder).close()
    print("The server can start without downloading any package or model.")

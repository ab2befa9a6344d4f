"""`pagehand lock`: fetches what a start would download, so that the start needs no network."""

from ..config_file import load_config
from ..packages.lock import LOCK_NAME
from ..packages.sites import site_packages


def run_lock(config_path: str) -> None:
    """Fills the caches. It opens no database and needs no secret, so it can run in a build."""
    config = load_config(config_path)
    for key, packages in site_packages(config).items():
        if pins := [f"{name} {found.pin.version}" for name, found in packages.items() if found.pin]:
            print(f"{LOCK_NAME} has, for {key}: {', '.join(pins)}.")
    has_articles = any(site.articles is not None for site in config.sites.values())
    if has_articles or any(map(config.uses_basic, config.sites)):
        from ..articles.ingest.folder import load_library
        from ..articles.search.embedder import Embedder

        embedder = Embedder.load()
        print("The embedding model is in the cache.")
        for key, site in config.sites.items():
            if site.articles is not None:
                library = load_library(config.folder / site.articles, embedder, site.articles_url)
                print(f"Articles embedded for {key}: {len(library.articles)}.")
    print("The server can start without downloading any package or model.")

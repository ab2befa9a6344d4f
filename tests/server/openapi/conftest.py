import pytest

from support.whole_server import server, start

__all__ = ["server", "start"]


@pytest.fixture(scope="module", autouse=True)
def cache_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pagehand_server.openapi.cache.user_cache_path", lambda *_, **__: folder)
        yield folder

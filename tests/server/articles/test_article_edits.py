"""Articles and instructions change while the server runs."""

import shutil
import time

import pytest
from starlette.testclient import TestClient

from pagehand_server import create_app
from pagehand_server.articles.ingest.folder import Folder
from support.client import Client
from support.provider_mocks import mock_provider
from support.script import calling, obey

SECTIONS = "# Shop\n\n## Returns\n\nWithin {} days.\n\n## Shipping\n\nBy post."


def texts(library):
    return {article.id: article.text for article in library.articles}


def test_only_new_passages_are_embedded_even_without_a_cache(folder, noise, cache):
    cache.write_text("A file lies where the cache's folder would.")
    (folder / "shop.md").write_text(SECTIONS.format(30))
    (folder / "other.md").write_text("Other.")
    articles = Folder(folder, noise)
    articles.load()
    assert articles.look() == articles.listing
    noise.embedded.clear()
    (folder / "shop.md").write_text(SECTIONS.format(100))
    assert articles.look() != articles.listing
    library = articles.load()
    assert noise.embedded == ["Shop Returns Within 100 days."]
    fresh = Folder(folder, noise).load()
    assert (library.similarity.matrix == fresh.similarity.matrix).all()
    assert texts(library) == texts(fresh)


@pytest.mark.parametrize("broken", [b"", b"caf\xe9", b"---\ntitle: a: b\n---\nNew."])
def test_a_broken_edit_leaves_the_last_good_version_and_says_so_once(
    folder, noise, cache, caplog, broken
):
    (folder / "a.md").write_text("Good.")
    articles = Folder(folder, noise)
    articles.load()
    (folder / "a.md").write_bytes(broken)
    assert texts(articles.load()) == {"a": "Good."}
    (folder / "b.md").write_text("Added.")
    assert texts(articles.load()) == {"a": "Good.", "b": "Added."}
    [message] = caplog.messages
    assert message.startswith(f"Kept the last good version of {folder / 'a.md'}: it")
    (folder / "a.md").write_text("Mended.")
    assert texts(articles.load())["a"] == "Mended."


def test_articles_are_withdrawn_one_by_one_but_not_with_their_folder(folder, noise, cache, caplog):
    for name in "abcd":
        (folder / f"{name}.md").write_text("Text.")
    articles = Folder(folder, noise)
    articles.load()
    (folder / "a.md").unlink()
    (folder / "b.md").write_text("---\ndraft: true\n---\nText.")
    (folder / "c.md").write_text("---\ndraft:true\n---\nText.")
    assert list(texts(articles.load())) == ["d"]
    shutil.rmtree(folder)
    assert list(texts(articles.load())) == ["d"]
    assert caplog.messages[-1].startswith(f"Kept the last good version of {folder}:")
    folder.mkdir()
    (folder / "e.md").write_text("Text.")
    assert list(texts(articles.load())) == ["e"]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_running_server_follows_both(tmp_path, folder, cache, monkeypatch, caplog):
    monkeypatch.setattr("pagehand_server.service.content.POLL_SECONDS", 0.05)
    monkeypatch.setattr("pagehand_server.service.content.STILL_SECONDS", 0.05)
    config = tmp_path / "pagehand.toml"
    (folder / "shop.md").write_text(SECTIONS.format(30))

    def save(settings):
        config.write_text(
            f'model = "{mock.model}"\nbase_url = "{mock.base_url}"\n[sites.shop]\n'
            f'origins = ["https://a.example"]\narticles = "help"\n{settings}'
        )

    def told():
        Client(http, "shop", []).ask(calling(("search_entries", {"query": "returns"})))
        return str(mock.requests[-1].raw)

    with mock_provider("chat", obey, key=None) as mock:
        save('instructions = "Be brief."')
        with TestClient(create_app(config)) as http:
            assert all(words in told() for words in ("Be brief.", "30 days"))
            save('instructions = "Be kind."\ntheme = "dark"')
            (folder / "shop.md").write_text(SECTIONS.format(100))
            until(lambda: "100 days" in http.get("/articles/shop/shop.html").text)
            until(lambda: "Restart the server to apply sites.shop.theme in" in caplog.text)
            save('instructions = "Be')
            until(lambda: "The last good instructions stay in use" in caplog.text)
            assert all(words in told() for words in ("Be kind.", "100 days"))
            assert len(caplog.messages) == 2

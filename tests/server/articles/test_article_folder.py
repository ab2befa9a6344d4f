from concurrent.futures import ThreadPoolExecutor

import pytest

from pagehand_server.articles.ingest.folder import MAX_FILE_BYTES, load_library
from pagehand_server.core.errors import SetupError


def ids(library):
    return [article.id for article in library.articles]


def test_which_files_are_articles(load, caplog):
    names = ["a.MD", "v1.2.txt", "sub/é b.html", ".hidden.md", ".git/x.md", "logo.png"]
    library = load(dict.fromkeys(names, "Text.") | {"d.md": "---\ndraft: true\n---\nSecret."})
    assert ids(library) == ["a", "v1.2", "sub/é b"]
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("bad.md", "café".encode("cp1252"), "UTF-8"),
        ("bad.txt", "Text".encode("utf-16-le"), "UTF-8"),
        ("bad.md", "", "no text"),
        ("bad.md", "---\ntitle: a: b\n---\nText.", "front matter"),
        ("bad.md", "x" * (MAX_FILE_BYTES + 1), "larger"),
        ("bad.md", "---\na: " + "[" * 5000 + "\n---\nText.", "could not be read"),
        ("bad.rst", "Title\n=====\n\nText.", "Sphinx"),
        ("bad.ipynb", "{}", "save it as"),
        ("bad.PDF", "%PDF", "save it as"),
        ("good.html", "Other.", "good.md has the same id"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_an_unreadable_file_is_named_and_skipped(load, caplog, name, content, reason):
    library = load({"good.md": "Text.", name: content})
    assert [(a.id, a.text) for a in library.articles] == [("good", "Text.")]
    [message] = caplog.messages
    assert name in message and reason in message


def test_broken_and_circular_links(load, folder, caplog):
    (folder / "gone.md").symlink_to(folder / "nowhere")
    (folder / "loop").symlink_to(folder)
    assert ids(load({"a.md": "Text."})) == ["a"]
    assert "gone.md" in caplog.text


def test_a_missing_folder_is_an_error_and_an_empty_one_a_warning(load, folder, noise, caplog):
    with pytest.raises(SetupError, match="absent"):
        load_library(folder / "absent", noise)
    assert load({}).search("anything") == []
    assert "has no articles" in caplog.text


@pytest.mark.parametrize(
    ("field", "template", "url"),
    [
        ("", None, None),
        ("url: https://a.example/x", "/help/{id}", "https://a.example/x"),
        ("url: /x", None, "/x"),
        ("url: javascript:alert(1)", None, None),
        ("url: //a.example", None, None),
        ("url: /\\a.example", "/help/{id}", "/help/sub/a%20b"),
        ("slug: /007", "https://a.example/{slug}/", "https://a.example/007/"),
        ("", "/{slug}", "/sub/a%20b"),
    ],
)
def test_urls(load, field, template, url):
    assert load({"sub/a b.md": f"---\n{field}\n---\nText."}, template).get("sub/a b").url == url


@pytest.mark.parametrize(
    ("name", "template", "url"),
    [
        ("index.md", "https://a.example/docs/{id}/", "https://a.example/docs/"),
        ("index.md", "/{id}/", "/"),
        ("a/index.md", "/{id}", "/a/"),
        ("a/README.md", "/{slug}/?from=chat", "/a/?from=chat"),
        ("a/_index.md", "/{id}/", "/a/"),
        ("a/README.md", "/{id}.html", "/a/index.html"),
        ("a/README.md", "/blob/{id}.md", "/blob/a/README.md"),
        ("a/index.md", "/help?page={id}", "/help?page=a/index"),
        ("a/reindex.md", "/{id}/", "/a/reindex/"),
    ],
)
def test_an_index_page_links_to_its_folder(load, name, template, url):
    assert load({name: "Text."}, template).articles[0].url == url


def test_a_canonical_link_is_the_url(load):
    page = '<LINK REL="Canonical" HREF="https://a.example/x"><p>Text.'
    assert load({"a.html": page}).get("a").url == "https://a.example/x"


@pytest.mark.parametrize("template", ["help/{id}", "/help", "/{name}", "javascript:{id}"])
def test_a_bad_url_template_is_refused(load, template):
    with pytest.raises(SetupError, match="articles_url"):
        load({}, template)


def test_only_changed_files_are_embedded_again(load, noise, folder):
    first = load({"a.md": "Apples.", "b.md": "Pears."})
    noise.embedded.clear()
    assert load({"a.md": "Apples."}).search("pears") == first.search("pears")
    assert noise.embedded == []
    assert load({"b.md": "Plums."}).get("b").text == "Plums."
    assert noise.embedded == ["B", "B Plums."]
    noise.fingerprint = "another model"
    load({})
    assert "A Apples." in noise.embedded
    assert sorted(path.name for path in folder.iterdir()) == ["a.md", "b.md"]


def test_a_change_around_the_article_embeds_nothing(load, noise):
    load({"a.html": "<nav>One</nav><main>Apples.</main>"})
    noise.embedded.clear()
    assert load({"a.html": "<nav>One, two</nav><main>Apples.</main>"}).get("a").text == "Apples."
    assert noise.embedded == []


@pytest.mark.parametrize("kind", ["npz", "json"])
@pytest.mark.parametrize("length", [0, 10, 100])
def test_a_damaged_cache_is_rebuilt(load, cache, kind, length):
    first = load({"a.md": "Apples."})
    [saved] = cache.rglob(f"*.{kind}")
    whole = saved.stat().st_size
    saved.write_bytes(saved.read_bytes()[:length])
    assert load({}).search("apples") == first.search("apples")
    assert saved.stat().st_size == whole


def test_a_cache_that_cannot_be_written_costs_one_warning(load, cache, caplog):
    cache.write_text("a file, where a folder is needed")
    assert ids(load({"a.md": "Apples.", "b.md": "Pears."})) == ["a", "b"]
    [message] = caplog.messages
    assert str(cache) in message


def test_starting_together_with_progress(load, folder, caplog, capsys):
    for n in range(30):
        (folder / f"{n}.md").write_text(f"Text {n}.")
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: load({}).search("text 7"), range(3)))
    assert results == [load({}).search("text 7")] * 3
    assert caplog.messages == []
    output = capsys.readouterr()
    assert output.out == "" and "Embedding articles" in output.err

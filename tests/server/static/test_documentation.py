"""The MkDocs plugin and the Sphinx extension, in the real tools."""

import re
from urllib.parse import unquote, urljoin

import pytest
from huggingface_hub import constants

from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.articles.search.tools import ArticleTools
from pagehand_server.core.errors import SetupError
from pagehand_server.static.documentation import documentation_config
from pagehand_server.static.library import read_library
from support.documentation import CODE, MKDOCS, SPHINX, run, write

ROOT = "https://docs.example/en/latest/"
# The tool's sources and command, the text that a rebuild changes, and the address of Usage.
BUILDS = {
    "mkdocs": (MKDOCS, "mkdocs build --strict -d", "docs/index.md", "guide/m%C3%A1s%20uso/"),
    "html": (SPHINX, "sphinx -W -j 2 -b html .", "index.rst", "guide/m%C3%A1s%20uso.html"),
    "dirhtml": (SPHINX, "sphinx -W -b dirhtml .", "index.rst", "guide/m%C3%A1s%20uso/"),
}


@pytest.fixture(scope="module")
def embedder():
    return Embedder.load()


def file_at(out, address):
    path = out / unquote(address.removeprefix(ROOT).partition("#")[0])
    return path / "index.html" if path.is_dir() else path


@pytest.mark.parametrize("build", BUILDS)
def test_one_line_puts_the_assistant_into_the_site(tmp_path, monkeypatch, embedder, build):
    files, command, home, usage = BUILDS[build]
    source, out = write(tmp_path / "source", files), tmp_path / "out"
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    status, output = run(source, *command.split(), out)
    assert status == 0, output

    def exported():
        return read_library(out / "assistant/static/libraries/docs.zip", embedder)

    library = exported()
    assert [a.title for a in library.articles] == ["Guide", "Usage", "Kettle"]
    assert "**Note**\n\nUse vinegar once a month." in library.get("guide/más uso").text
    for article in library.articles:
        address = urljoin(f"{ROOT}assistant/frame.html", article.url)
        page = file_at(out, address).read_text(encoding="utf-8")
        [tag] = re.findall('<script[^>]* data-key="docs"[^>]*>', page)
        assert urljoin(address, re.search('src="(.*?)"', tag)[1]) == f"{ROOT}assistant/pagehand.js"
        assert all(f'id="{anchor}"' in page for _, anchor in article.anchors)

    question = {"query": "How do I retry a request?"}
    outcome, sources = ArticleTools(library).answer("search_entries", question, 4000)
    assert outcome.value["entries"][0]["passage"].endswith(f"```python\n{CODE}\n```")
    assert sources[0]["url"] == f"../{usage}#retries-errors"
    if build != "mkdocs":
        assert library.search("whistle")[0].anchor == "kettle.whistle"

    if build != "dirhtml":
        # The new title is in every page's menu.
        write(source, {home: files[home].replace("water", "milk").replace("Kettle", "Boiler", 1)})
        embedded = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cache/**/*.npz")}
        status, output = run(source, *command.split(), out)
        assert status == 0, output
        assert [("milk" in a.text) for a in exported().articles] == [False, False, True]
        after = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cache/**/*.npz")}
        assert (len(embedded), len(after.items() - embedded.items())) == (3, 1)


@pytest.mark.parametrize("plugins", ["pagehand, {0}", "{0}, pagehand"])
def test_each_language_answers_from_its_own_pages(tmp_path, monkeypatch, embedder, plugins):
    languages = "{locale: fr, name: F}, {locale: en, name: E, default: true}, {locale: de, name: D}"
    plugins = plugins.format(f"{{i18n: {{languages: [{languages}]}}}}")
    files = {
        "mkdocs.yml": f"site_name: K\nplugins: [{plugins}]",
        "docs/index.md": "# Kettle\n\nIt boils water.",
        "docs/index.fr.md": "# Bouilloire\n\nElle chauffe l'eau.",
        "docs/index.de.md": "# Kessel\n\nEr kocht Wasser.",
    }
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    status, output = run(write(tmp_path, files), "mkdocs", "build")
    assert (status, output.count("Exported the assistant")) == (0, 1), output
    for folder, title in {"": "Kettle", "fr/": "Bouilloire", "de/": "Kessel"}.items():
        page = (tmp_path / "site" / folder / "index.html").read_text(encoding="utf-8")
        [(script, key)] = re.findall('<script src="([^"]*)" data-key="(.*?)"', page)
        assert urljoin(ROOT + folder, script) == f"{ROOT}assistant/pagehand.js"
        library = read_library(tmp_path / f"site/assistant/static/libraries/{key}.zip", embedder)
        [article] = library.articles
        assert (article.title, urljoin(f"{ROOT}assistant/", article.url)) == (title, ROOT + folder)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            MKDOCS | {"mkdocs.yml": "site_name: K\nplugins: [{pagehand: {titel: A}}]"},
            "mkdocs build",
        ),
        (SPHINX | {"conf.py": SPHINX["conf.py"] + "pagehand = {'titel': 'A'}"}, "sphinx . out"),
    ],
    ids=["mkdocs", "sphinx"],
)
def test_a_wrong_option_stops_the_build_and_is_named(tmp_path, files, command):
    status, output = run(write(tmp_path, files), *command.split())
    assert status != 0 and "no option titel" in output


def test_options_are_a_sites_keys_and_no_other_origin_is_allowed(tmp_path):
    site = documentation_config({"title": "Ask"}, "conf.py", tmp_path).sites["docs"]
    assert (site.title, site.origins) == ("Ask", [])
    with pytest.raises(SetupError, match=r"(?s)conf\.py.*theme"):
        documentation_config({"theme": "blue"}, "conf.py", tmp_path)


def test_a_builder_that_writes_no_site_gets_no_assistant(tmp_path):
    status, output = run(write(tmp_path, SPHINX), "sphinx", "-W", "-b", "text", ".", "out")
    assert status == 0, output
    assert not (tmp_path / "out/assistant").exists()

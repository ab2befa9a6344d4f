"""`pagehand export`: what it writes and leaves alone, and the worker's Python without a browser."""

import asyncio
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import jsonschema
import pytest

from pagehand_server.articles.ingest.folder import load_library
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.core.conversation import Conversation
from pagehand_server.core.errors import Refusal, SetupError
from pagehand_server.static import folder
from pagehand_server.static.export import read_folder, run_export, worker_code
from pagehand_server.static.folder import RECORD, write_folder
from pagehand_server.static.library import read_library
from pagehand_server.static.store import Store
from pagehand_server.static.vectors import Vectors
from support.shared import ROOT
from support.static import Storage

CONFIG = """
[sites.shop]
origins = ["https://shop.example"]
articles = "private-folder"
instructions = "Never mention the merger."
greeting = "Hi </script>"

[sites.blog]
origins = ["https://blog.example"]
max_tools = 3
history = true
feedback = true
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "private-folder/más").mkdir(parents=True)
    (tmp_path / "private-folder/más/a b.md").write_text("# Returns\n\nSend it back in 30 days.")
    (tmp_path / "private-folder/post.md").write_text("---\nurl: /post\n---\nWe ship by sea.")
    (tmp_path / "pagehand.toml").write_text(CONFIG)
    return tmp_path


def export(project, out="out"):
    run_export(str(project / "pagehand.toml"), project / out)
    return read_folder(project / out)


def test_an_export_holds_every_site_and_nothing_private(project, capsys):
    files = export(project)
    said = capsys.readouterr().out
    assert re.findall('data-key="(.*?)"', said) == ["shop", "blog"]
    assert "no History button" in said and "no feedback buttons" in said
    assert [name for name in files if name.endswith((".br", ".gz", ".pyc"))] == []
    assert [name for name in files if name.startswith("articles/")] == [
        "articles/shop/más/a b.html"
    ]
    assert {"licenses/onnxruntime.txt", "licenses/all-MiniLM-L6-v2.txt"} < files.keys()

    frame = files["frame.html"].decode()
    assert frame.index("Content-Security-Policy") < frame.index("<script")
    assert re.findall('<script [^>]*src="(.*?)"', frame) == ["static/main.js"]
    assert not re.search("merger|private-folder", frame)
    sites = json.loads(re.search('id="static">(.*?)</script>', frame)[1])["sites"]
    assert sites["shop"]["frame"]["wording"]["strings"] == {"greeting": "Hi </script>"}
    assert sites["blog"]["frame"]["limits"]["maxTools"] == 3
    assert sites["blog"]["frame"]["history"] is sites["blog"]["frame"]["feedback"] is False

    embedder, libraries = Embedder.load(), project / "out/static/libraries"
    assert read_library(libraries / "blog.zip", embedder) is None
    served = load_library(project / "private-folder", embedder).search("refund")
    exported = read_library(libraries / "shop.zip", embedder).search("refund")
    assert [(h.article, h.passage) for h in exported] == [(h.article, h.passage) for h in served]
    assert [h.score for h in exported] == pytest.approx([h.score for h in served], abs=1e-5)
    with zipfile.ZipFile(project / "out/static/worker.zip") as archive:
        assert "pagehand_server/core/arguments.py" in archive.namelist()


@pytest.mark.parametrize(
    ("neighbour", "home"),
    [("notes.html", "https://shop.example/"), ("index.html", "https://host.example/project/")],
)
def test_an_articles_page_leads_back_to_the_site(project, neighbour, home):
    (project / neighbour).touch()
    name = "articles/shop/más/a b.html"
    link = re.search('<nav><a href="(.*?)"', export(project)[name].decode())[1]
    assert urljoin(f"https://host.example/project/out/{name}", link) == home


def test_a_second_export_differs_only_where_the_site_has(project):
    first = export(project)
    (project / "private-folder/más/a b.md").unlink()
    second = export(project)
    differing = {name for name in first | second if first.get(name) != second.get(name)}
    assert differing == {"articles/shop/más/a b.html", "static/libraries/shop.zip"}
    assert not (project / "out/articles").exists()


@pytest.mark.parametrize(
    ("top", "out", "message"),
    [
        ('model = "openai:gpt-5"', "out", 'only the model "basic".*"openai:gpt-5".*pagehand serve'),
        ("", "private-folder/out", 'would be read as articles of the site "shop"'),
        ("", "pagehand.toml", "Cannot write to .*pagehand.toml"),
    ],
)
def test_what_cannot_be_exported_is_named(project, top, out, message):
    (project / "pagehand.toml").write_text(top + CONFIG)
    before = read_folder(project)
    with pytest.raises(SetupError, match=message):
        export(project, out)
    assert read_folder(project) == before


def test_other_files_stay(tmp_path):
    write_folder(tmp_path, {"old/a": b"1", "edited": b"1", "b": b"1"})
    for name in ("old/mine", "edited", "index.html"):
        (tmp_path / name).write_bytes(b"mine")
    write_folder(tmp_path, {"b": b"2"})
    mine = dict.fromkeys(["old/mine", "edited", "index.html"], b"mine")
    assert read_folder(tmp_path) == mine | {"b": b"2"}


@pytest.mark.parametrize("name", ["edited", "index.html"])
def test_a_file_in_the_way_stops_the_export_before_it_writes(tmp_path, name):
    write_folder(tmp_path, {"a": b"1", "edited": b"1"})
    (tmp_path / name).write_bytes(b"mine")
    before = read_folder(tmp_path)
    with pytest.raises(SetupError, match=f"Nothing was written.*: {name}. Move"):
        write_folder(tmp_path, {"a": b"2", name: b"2"})
    assert read_folder(tmp_path) == before


def test_an_interrupted_export_can_be_replaced(tmp_path, monkeypatch):
    write_folder(tmp_path, {"a": b"1", "b": b"1"})
    write = folder.write_whole

    def until_b(path, content):
        if path.name == "b":
            raise OSError(28, "No space left on device")
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(SetupError, match="No space"):
        patch.setattr(folder, "write_whole", until_b)
        write_folder(tmp_path, {"a": b"2", "b": b"2"})
    write_folder(tmp_path, {"a": b"3", "b": b"3"})
    assert read_folder(tmp_path) == {"a": b"3", "b": b"3"}


def test_the_record_cannot_reach_outside_its_folder(tmp_path):
    write_folder(tmp_path, {"mine": b"1"})
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / RECORD).write_text((tmp_path / RECORD).read_text().replace("m", "../m"))
    write_folder(tmp_path / "out", {})
    assert (tmp_path / "mine").exists()
    (tmp_path / "out" / RECORD).write_text("<<<<<<<")
    with pytest.raises(SetupError, match="is damaged"):
        write_folder(tmp_path / "out", {})


def test_a_task_ends_with_real_vectors_only():
    asked = []

    async def embed(text):
        asked.append(text)
        return [len(text)]

    vectors = Vectors(embed, 1)

    def task():
        # The second text depends on the first's vector, and a stand-in makes this raise.
        return 1 / vectors("x" * int(vectors("abc")[0] + 1))[0]

    assert asyncio.run(vectors.work(task)) == 1 / 4
    assert len(asked) == len(set(asked))
    with pytest.raises(ZeroDivisionError):
        asyncio.run(vectors.work(lambda: vectors("new")[0] / 0))


def test_the_store_keeps_whole_changes_only_and_knows_its_format():
    storage = Storage()
    store = Store(storage, "release")
    token, _ = asyncio.run(store.create("shop"))

    def change(how):
        return asyncio.run(store.change(token, how))[0]

    def ask_then_fail(conversation):
        conversation.ask("2", "lost", 0)
        conversation.call("none")

    assert change(lambda c: c.ask("1", "hello", 0)).version == 1
    assert storage[token]["snapshot"] is None
    with pytest.raises(Refusal, match="no such call"):
        change(ask_then_fail)
    assert [change(Conversation.stop).version for _ in range(2)] == [2, 2]
    assert [m["text"] for m in json.loads(storage[token]["snapshot"])["messages"]] == ["hello"]

    stored = json.loads(storage[token]["conversation"])
    stored["messages"][0]["new_field"] = 1
    storage[token]["conversation"] = json.dumps(stored | {"new_field": 1})
    assert [message.text for message in change(Conversation.stop).messages] == ["hello"]
    storage[token]["conversation"] = json.dumps(stored | {"format": 2})
    with pytest.raises(Refusal, match="No conversation"):
        change(Conversation.stop)


def test_the_worker_imports_all_of_its_code_and_needs_no_other(tmp_path):
    write_folder(tmp_path, code := worker_code())
    # Without `site`, the installed package cannot stand in for a missing file.
    script = f"""
import sys
sys.path += {[str(ROOT / "sdk"), str(Path(jsonschema.__file__).parents[1])]!r}
import pagehand_server.static.worker
print(*(getattr(m, "__file__", None) or "" for m in sys.modules.values()), sep="\\n")
"""
    output = subprocess.check_output([sys.executable, "-Sc", script], cwd=tmp_path, text=True)
    ours = {Path(file) for file in output.splitlines() if "pagehand_server" in file}
    assert ours == {tmp_path / name for name in code}

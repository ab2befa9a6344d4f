"""Which operations a config lists, and what `pagehand check` says of them."""

import json

import pytest

from pagehand_server.cli import main
from pagehand_server.core.config import parse_config
from pagehand_server.core.errors import SetupError
from pagehand_server.static.export import assistant_files
from support.openapi import TEXT, catalog, document, operation, parameter, record, ref, returning

FILE = document(
    {
        "/pets": {"get": operation("pets_list"), "post": operation("pets_create")},
        "/pets/search": {"post": operation("pets_search")},
        "/pets/{id}": {"get": operation("pets_get"), "delete": operation("pets_delete")},
        "/pets/{id}/reset": {"get": operation("pets_reset")},
        "/tokens": {"get": operation("tokens_list")},
        "/hooks": {"get": operation("hooks_list", **returning(record(signing_key=TEXT)))},
        "/feed": {"get": operation("feed_list", **returning(record(next_page_token=TEXT)))},
        "/teams": {
            "put": operation("teams_put", parameter("X-Team", TEXT, "header", required=True))
        },
        "/broken": {"put": operation("broken_put", body=ref("Gone"))},
    },
    servers=[{"url": "https://api.example/v1"}],
)


def listed(reads, writes=()):
    """Each listed tool's name, with "?" if it asks."""
    tools = catalog(FILE, reads, list(writes)).offered([], with_code=False)
    return [tool.name + "?" * tool.needs_approval for tool in tools]


def config(**api):
    return parse_config({"sites": {"app": {"origins": ["https://a.example"], "api": api}}})


def test_a_pattern_matches_by_method_and_a_whole_name_anywhere():
    assert listed(["pets_*"]) == ["pets_list", "pets_get", "pets_reset"]
    assert listed(["!*_reset", "pets_*"]) == ["pets_list", "pets_get"]
    assert listed([], ["pets_*", "!pets_search"]) == ["pets_create?", "pets_delete?"]
    assert listed(["pets_*", "pets_search"], ["pets_*", "pets_reset"]) == [
        *("pets_list", "pets_create?", "pets_search", "pets_get", "pets_delete?", "pets_reset?")
    ]
    assert listed([], ["*_put"]) == ["teams_put?"]


@pytest.mark.parametrize(
    ("reads", "writes", "message"),
    [
        (["pet_list"], [], "api.reads: 'pet_list' matches no operation. The closest.* pets_list"),
        (["*", "!*_secrets"], [], r"'!\*_secrets' matches no operation"),
        (["*_create"], [], "only GET operations.*'pets_create'"),
        ([], ["*_list"], "api.writes: .*no GET operation"),
        (["pets_search"], ["pets_search"], "in both reads and writes"),
    ],
)
def test_an_entry_that_does_nothing_is_an_error(reads, writes, message):
    with pytest.raises(SetupError, match=message):
        listed(reads, writes)


@pytest.mark.parametrize(
    ("api", "message"),
    [
        ({"writes": ["*"]}, "api.reads: missing. What a read returns goes to the model"),
        ({"reads": [], "write": []}, "Did you mean writes"),
        ({"reads": [], "base_path": "https://a.example/api"}, "a path on the page's own origin"),
        ({"reads": [], "base_path": "//a.example"}, "a path on the page's own origin"),
        ({"reads": [], "base_path": "/a/.."}, "a path on the page's own origin"),
    ],
)
def test_a_wrong_table_is_explained(api, message):
    with pytest.raises(SetupError, match=message):
        config(openapi="api.json", **api)


def test_an_export_is_refused():
    with pytest.raises(SetupError, match="has an api"):
        assistant_files(config(openapi="api.json", reads=[]))


def test_check_lists_reads_apart_from_writes_and_warns(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "api.json").write_text(json.dumps(FILE))
    (tmp_path / "tools.py").write_text("import pagehand\npagehand.init(api_headers=dict)")
    table = '[sites.app]\norigins = ["https://a.example"]\n[sites.app.api]\nopenapi = "api.json"\n'
    (tmp_path / "pagehand.toml").write_text(table + 'reads = ["*"]\nwrites = ["*_put"]')
    for command in ([], ["pagehand.toml"], ["--config", "pagehand.toml"], ["tools.py"]):
        assert main(["check", *command]) == 0
        printed = capsys.readouterr().out
        reads, writes = printed.split("Writes, which ask (1):")
        assert "  pets_get  GET /v1/pets/{id}\n" in reads
        assert "  teams_put  PUT /v1/teams\n" in writes
        assert "pets_create" not in printed
        warnings = [line.split() for line in printed.splitlines() if ": warning: " in line]
        assert [(words[2], words[-1]) for words in warnings] == [
            ("broken_put:", "[unusable-operation]"),
            ("pets_reset:", "[changing-read]"),
            ("tokens_list:", "[secret-read]"),
            ("hooks_list:", "[secret-read]"),
            ("teams_put:", "[needs-header]"),
        ]

    (tmp_path / "pagehand.toml").write_text(table + 'reads = ["cats_*"]')
    assert main(["check"]) == 1
    assert "'cats_*' matches no operation" in capsys.readouterr().out

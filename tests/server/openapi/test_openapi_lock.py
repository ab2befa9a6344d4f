"""`pagehand lock` fetches the embedder for an API that the server may have to search."""

import json
from unittest.mock import Mock

import pytest

from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.cli import main
from pagehand_server.openapi.catalog import MAX_OFFERED
from support.openapi import document, operation


@pytest.mark.parametrize(
    ("source", "operations", "loads"),
    [
        ("api.json", MAX_OFFERED, 0),
        ("api.json", MAX_OFFERED + 1, 1),
        ("http://127.0.0.1:8000/api.json", 0, 1),
    ],
)
def test_the_embedder_is_fetched_unless_the_api_is_known_to_be_small(
    source, operations, loads, tmp_path, monkeypatch
):
    paths = {f"/things{n}": {"get": operation(f"things{n}_list")} for n in range(operations)}
    (tmp_path / "api.json").write_text(json.dumps(document(paths)))
    (tmp_path / "pagehand.toml").write_text(
        'model = "openai:any"\n[sites.app]\norigins = ["https://a.example"]\n'
        f'api = {{ openapi = "{source}", reads = ["*"] }}\n'
    )
    monkeypatch.setattr(Embedder, "load", load := Mock(wraps=Embedder.load))
    monkeypatch.setattr("pagehand_server.openapi.source._fetch", fetch := Mock())
    assert not main(["lock", "--config", str(tmp_path / "pagehand.toml")])
    assert load.call_count == loads
    fetch.assert_not_called()

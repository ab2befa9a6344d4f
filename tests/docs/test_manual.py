"""The manual's examples run, and its links lead somewhere."""

import re
import tomllib

import pytest
from pydantic_ai.models import infer_model
from pydantic_ai.providers import infer_provider_class

from pagehand.testing import load
from pagehand_server.core.config import Api, Config, Limits, Site, parse_config
from support.manual import PAGES, blocks
from support.shared import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/tools.md"])
def test_the_example_tools_answer(page, tmp_path):
    (tmp_path / "tools.py").write_text("\n".join(blocks(ROOT / page, "python")), encoding="utf-8")
    api = {"GET /api/order": {"status": "shipped"}, "POST /api/cancel": {"done": True}}
    api["GET /api/spending"] = [{"month": "May", "total": 2}, {"month": "June", "total": 3}]
    with load(tmp_path / "tools.py", api=api | {"GET /api/price": 5}) as tools:
        if page == "README.md":
            assert tools.call("spending", year=2026).value == {"total": 5}
        else:
            assert tools.call("get_order_status", order_id="7").value == {"status": "shipped"}
            assert tools.call("cancel_order", order_id="7").value == {"done": True}
            assert "only digits" in tools.call("cancel_order", order_id="x").text
            assert tools.call("get_price", sku="a").value == 5


def test_every_example_config_is_valid():
    examples = [tomllib.loads(text) for page in PAGES for text in blocks(page, "toml")]
    configs = [example for example in examples if example.keys() & Config.model_fields.keys()]
    assert len(configs) >= 4
    for config in configs:
        sites = config.get("sites", {"shop": {}})
        whole = {key: {"origins": ["https://shop.example"]} | site for key, site in sites.items()}
        parse_config(config | {"sites": whole})


def test_no_page_or_example_names_a_retired_model():
    def is_retired(name):
        model = infer_model(name, lambda provider: infer_provider_class(provider)(api_key="none"))
        return bool(model.profile.get("deprecation"))

    folders = ("demo", "deploy", "examples", "widget/pagehand_server/cli/starter")
    configs = [path for folder in folders for path in (ROOT / folder).rglob("*.toml")]
    texts = "\n".join(path.read_text(encoding="utf-8") for path in [*PAGES, *configs])
    names = set(re.findall(r"\b(?:openai|openai-chat|anthropic|google):[a-z][\w.-]*\w", texts))
    assert names and is_retired("openai:gpt-5")
    assert [name for name in sorted(names) if is_retired(name)] == []


def test_every_config_key_is_documented():
    text = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    keys = {*Config.model_fields, *Site.model_fields, *Limits.model_fields, *Api.model_fields} - {
        "sites",
        "limits",
    }
    assert {key for key in keys if f"`{key}`" not in text} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in slugs, f"{path}#{anchor}"


def test_the_way_of_a_call_names_real_files():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    way = text.partition("## One call")[2].partition("\n## ")[0]
    parts = [ROOT / "widget/web", ROOT / "widget/pagehand_server", ROOT / "sdk/pagehand"]
    names = re.findall(r"`(\S+\.(?:js|py))`", way)
    assert names
    assert [name for name in names if not any((part / name).exists() for part in parts)] == []


def test_the_index_lists_every_page():
    docs = ROOT / "docs"
    listed = re.findall(r"\]\(([^)#]+)", (docs / "index.md").read_text(encoding="utf-8"))
    pages = {page.relative_to(docs).as_posix() for page in docs.rglob("*.md")}
    assert pages - {"index.md", *listed} == set()

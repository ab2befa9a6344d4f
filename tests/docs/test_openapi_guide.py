"""The examples of docs/openapi.md do what the page says."""

import ast
import asyncio
import tomllib
from types import SimpleNamespace

from pagehand.testing import load
from support.manual import block
from support.openapi import catalog, warehouse


def test_the_first_config_lists_every_read_but_the_secrets_and_the_writes_of_devices():
    api = tomllib.loads(block("openapi.md", "toml", "reads"))["sites"]["app"]["api"]
    listed = catalog(warehouse(), api["reads"], api["writes"])
    assert listed.declaration("racks_list").read_only
    assert listed.declaration("devices_destroy").needs_approval
    assert not listed.declaration("secrets_list") and not listed.declaration("racks_destroy")


def test_the_headers_are_given_to_the_page(tmp_path):
    (tmp_path / "tools.py").write_text(block("openapi.md", "python", "api_headers"))
    with load(tmp_path / "tools.py") as page:
        assert page._page.api_headers()["Authorization"].startswith("Bearer ")


def test_the_analysis_reads_every_page(capsys):
    async def devices_list(status, offset):
        devices = [{"site": {"name": name}} for name in ("Berlin", "Oslo", "Oslo")]
        return {"results": devices[offset : offset + 2]}

    source = block("openapi.md", "python", "Counter")
    code = compile(source, "<code>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    asyncio.run(eval(code, {"tools": SimpleNamespace(devices_list=devices_list)}))
    assert capsys.readouterr().out == "[('Oslo', 2)]\n"

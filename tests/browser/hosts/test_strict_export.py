"""A static export on a host that sends the same strict headers with every file."""

import re

from playwright.sync_api import expect
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.staticfiles import StaticFiles

from pagehand_server.static.export import run_export
from support.servers import serving
from support.shared import ROOT
from support.visitor import Visitor

TOOLS = """Pagehand.registerTool({name: "water_plants", description: "Water the plants.",
  examples: ["Water the plants"], handler: () => "Watered"});"""


def test_the_documented_policy_and_an_embedder_policy(page, tmp_path):
    manual = (ROOT / "docs/host-pages.md").read_text()
    policy = re.findall(r"^Content-Security-Policy: (.+)$", manual, re.MULTILINE)[2]

    async def strictly(request, answer):
        response = await answer(request)
        response.headers["Content-Security-Policy"] = policy
        response.headers["Cross-Origin-Embedder-Policy"] = "require-corp"
        return response

    (tmp_path / "tools.js").write_text(TOOLS)
    (tmp_path / "index.html").write_text(
        '<!doctype html><script src="assistant/pagehand.js" data-key="shop"></script>'
        '<script src="tools.js"></script>'
    )
    with serving(BaseHTTPMiddleware(StaticFiles(directory=tmp_path), strictly)) as origin:
        (tmp_path / "pagehand.toml").write_text(f'[sites.shop]\norigins = ["{origin}"]')
        run_export(str(tmp_path / "pagehand.toml"), tmp_path / "assistant")
        visitor = Visitor(page).open(f"{origin}/index.html")
        visitor.send("Water the plants")
        visitor.button("Allow").click(timeout=60_000)
        expect(visitor.log.locator(".assistant").last).to_contain_text("Watered")
    assert not [line for line in visitor.console if re.search("Content.Security", line)]

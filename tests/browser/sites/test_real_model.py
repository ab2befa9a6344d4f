"""Opt-in: a tool turn against a real language model. docs/model-requests.md has the steps."""

import os

import pytest
from playwright.sync_api import expect

from support import llama
from support.stage import staged
from support.visitor import Visitor

FOLDER = os.environ.get("PAGEHAND_LLAMA")
TOOLS = '''import pagehand

@pagehand.get_instance().tool(read_only=True)
def get_order_status(order_id: str) -> dict:
    """Return the shipping status of an order."""
    print("looked up", order_id)
    return {"status": "shipped", "carrier": "DHL"}
'''


@pytest.mark.opt_in
@pytest.mark.skipif(not FOLDER, reason="opt-in: set PAGEHAND_LLAMA to a prepared model's folder")
def test_a_real_model_calls_a_python_tool_and_answers_from_it(page, tmp_path):
    site = {"instructions": "You are a shop's assistant. Use the tools to answer."}
    with (
        llama.llama_server(FOLDER) as base_url,
        staged(tmp_path, site, model=llama.MODEL, base_url=base_url) as stage,
    ):
        visitor = Visitor(page).open(stage.publish(TOOLS))
        visitor.send("Where is order 1042?")
        answer = visitor.log.locator(".activity ~ .assistant")
        expect(answer).to_contain_text("shipped", ignore_case=True, timeout=180_000)
        visitor.until_idle()
        lookups = [line for line in visitor.console if line.startswith("looked up")]
        print(lookups, visitor.log.inner_text())
        # A model this small may wrap the number in stray characters.
        assert any("1042" in line for line in lookups)

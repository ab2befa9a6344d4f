"""`data-declarations`, and when Python starts: docs/start.md."""

import json

import pytest
from playwright.sync_api import expect

from pagehand_server.cli.check import run_check
from support.script import calling

DECLARED = """
import js, pagehand
chat = pagehand.init(built_in_tools={"navigate": True})
js.ran = ""

def tool(function, **options):
    chat.tool(function, description="Do what the name says.", **{"confirm": False, **options})

def reads(): js.ran += " reads"
def asks(): js.ran += " asks"
def pays(amount: int = 1): js.ran += " pays"
def tries(dry_run: bool): js.ran += " tries"
def gone(): js.ran += " gone"
def grows(first: int): return first

tool(reads, read_only=True)
tool(asks)
tool(pays)
tool(tries)
tool(gone)
tool(grows, read_only=True)
"""
CHANGES = {
    "tool(reads, read_only=True)": "tool(reads)",
    "tool(asks)": "tool(asks, confirm=True)",
    "amount: int = 1": "amount: int = 100",
    "dry_run: bool": "",
    "tool(gone)": "tool(gone, name='fresh')",
    "first: int)": "first: int, second: int = 0)",
}
JAVASCRIPT = """Pagehand.registerTool({
  name: "quick", description: "Answer.", confirm: false, handler: () => 7})"""
NAMES = ["reads", "asks", "pays", "tries", "gone", "grows", "navigate", "quick"]


@pytest.fixture
def publish(stage, tmp_path):
    (tmp_path / "tools.py").write_text(DECLARED)
    assert run_check(tmp_path / "tools.py", tmp_path / "tools.json") == 0
    stage.site.files["/shop/tools.json"] = (tmp_path / "tools.json").read_text("utf-8")
    head = stage.loader('data-key="shop" data-declarations="tools.json" defer')
    return lambda python: stage.publish(python, JAVASCRIPT, head, path="/shop/page.html")


def held_python(visitor):
    held = []
    visitor.page.route("**/runtime/interpreter.js", lambda route: held.append(route))
    return held


def started(visitor):
    return any("/runtime/" in url for url in visitor.requests)


def test_only_a_call_waits_for_python_and_a_stale_one_does_not_run(visitor, stage, publish):
    python = DECLARED
    for old, new in CHANGES.items():
        python = python.replace(old, new)
    held = held_python(visitor)
    visitor.open(publish(python))
    assert sorted(visitor.offered()) == sorted(NAMES)
    assert visitor.call("quick") == 7

    calls = [("reads", {}), ("asks", {}), ("pays", {}), ("tries", {"dry_run": True}), ("gone", {})]
    asked = len(stage.model.requests)
    visitor.send(calling(*calls, ("grows", {"first": 3})))
    visitor.wait(lambda: held and len(stage.model.requests) > asked)
    held[0].continue_()
    visitor.wait(lambda: len(stage.model.requests) > asked + 1)
    *refused, missing, grown = stage.results
    assert ["it changed" in result["error"] for result in refused] == [True] * 4
    assert "not found" in missing["error"]
    assert grown == 3
    assert visitor.page.evaluate("ran") == ""
    assert "fresh" in stage.model.requests[-1].tools
    visitor.logged("tools.json is stale", "gone was not", "pays has changed", "fresh is not")

    visitor.until_idle()
    visitor.call("pays")
    assert visitor.page.evaluate("ran") == " pays"


def test_a_first_message_waits_for_the_context_that_python_gives(visitor, stage, publish, tmp_path):
    python = DECLARED + 'chat.set_context({"plan": "Gold"})'
    (tmp_path / "tools.py").write_text(python)
    assert run_check(tmp_path / "tools.py", tmp_path / "tools.json") == 0
    stage.site.files["/shop/tools.json"] = (tmp_path / "tools.json").read_text("utf-8")
    visitor.open(publish(python))
    visitor.offered()
    assert "Gold" in stage.model.requests[-1].aside


@pytest.mark.parametrize("confirm", [None, False])
def test_a_file_in_format_1_neither_skips_a_card_nor_blocks_a_call(
    visitor, stage, publish, confirm
):
    file = json.loads(stage.site.files["/shop/tools.json"]) | {"format": 1}
    for tool in file["tools"]:
        tool["options"]["confirm"] = False
        tool["options"].pop("format", None)
    stage.site.files["/shop/tools.json"] = json.dumps(file)
    held = held_python(visitor)
    visitor.open(publish(DECLARED.replace('"confirm": False', f'"confirm": {confirm}')))
    visitor.send(calling(("pays", {}), ("grows", {"first": 3})))
    expect(visitor.button("Allow")).to_be_visible()
    visitor.wait(lambda: held)[0].continue_()
    visitor.button("Allow").click()
    visitor.wait(lambda: stage.results == [None, 3])
    assert visitor.page.evaluate("ran") == " pays"
    assert any("is stale" in line for line in visitor.console) == (confirm is False)


def test_python_lets_a_message_go_first_and_rests_after_a_page_load(visitor, stage, publish):
    visitor.page.clock.install()
    visitor.page.goto(publish(DECLARED))
    # With the page's timers at a stand, only the message's arrival can start Python.
    visitor.page.evaluate("window.setTimeout = () => {}; Pagehand.sendMessage('Hello')")
    visitor.wait(lambda: started(visitor))
    order = [url for url in visitor.requests if "/runtime/" in url or url.endswith("/runs")]
    assert order[0].endswith("/runs")
    expect(visitor.log).to_contain_text("Noted.")
    visitor.until_idle()

    visitor.page.goto("about:blank")
    visitor.requests.clear()
    visitor.page.goto(publish(DECLARED))
    expect(visitor.log).to_contain_text("Noted.")
    visitor.page.clock.run_for(10_000)
    visitor.until_idle()
    assert not started(visitor)
    visitor.input.focus()
    visitor.wait(lambda: visitor.page.evaluate("'ran' in window"))
    assert visitor.call("grows", first=2) == 2
    assert [line for line in visitor.console if "Pagehand" in line] == []


@pytest.mark.parametrize("cause", ["file", "user"])
def test_a_message_waits_where_the_file_is_not_enough(visitor, stage, publish, cause):
    url, held = publish(DECLARED), held_python(visitor)
    if cause == "file":
        stage.site.files["/shop/tools.json"] = '{"name": "another file"}'
    else:
        visitor.page.add_init_script("localStorage['pagehand-user'] = '{\"user\": \"ada\"}'")
    visitor.open(url).send("Hello")
    expect(visitor.frame.locator("#waiting")).not_to_be_empty()
    visitor.wait(lambda: held).pop().abort()
    expect(visitor.log).to_contain_text("Noted.")
    assert list(stage.model.requests[-1].tools) == ["quick"]
    assert any("data-declarations=tools.json" in m for m in visitor.console) == (cause == "file")

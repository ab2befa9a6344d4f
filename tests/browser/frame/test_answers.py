"""Awkward answers, whole and piece by piece, in the frame's own renderer."""

import subprocess
from pathlib import Path

import pytest

from support.answers import EVERYWHERE, IN_THE_CHAT

ROOT = Path(__file__).parents[3]
CASES = EVERYWHERE + IN_THE_CHAT
LONG = (
    "Intro with **bold words** and `some code`:\n- one *small* [link](https://a.example/a_(b))\n"
    "- **[two](https://a.example/) ~~old~~**\n\n- three\n\n## Sizes\n\n"
    "| Size | Note |\n|---|---|\n| S | a<br>b &amp; c |\n| M | ***both*** |\n\n"
    "```python\nx = y\n```\n\n**送料：**無料です\n\n---\n\nThe end."
)
HELPERS = """
window.fresh = () => {
  const root = document.createElement("div");
  document.body.replaceChildren(root);
  return [root, new view.Markdown(root, "https://shop.example/")];
};
window.words = (node) => node.innerText.trim().replace(/\\s+/g, " ");
"""


@pytest.fixture(scope="module")
def renderer(browser):
    source = 'export * from "./markdown.js"; export * from "./log.js"'
    command = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--global-name=view"]
    folder = ROOT / "widget/web/frame/view"
    script = subprocess.check_output(command, input=source, cwd=folder, text=True)
    page = browser.new_page()
    page.add_script_tag(content=script + HELPERS)
    yield page
    page.close()


@pytest.mark.parametrize(("text", "reads", "parts"), CASES)
def test_it_reads_as_it_was_meant(renderer, text, reads, parts):
    shown = renderer.evaluate(
        "text => { const [root, m] = fresh(); m.show(text); return words(root) }", text
    )
    assert reads in (None, shown)
    for selector, expected in parts.items():
        found = renderer.evaluate("s => [...document.querySelectorAll(s)].map(words)", selector)
        assert expected in (found, len(found)), selector


@pytest.mark.parametrize("text", [LONG, *(case[0] for case in CASES)])
def test_piece_by_piece_comes_to_the_same(renderer, text):
    streamed, whole = renderer.evaluate(
        """text => [1, 0].map((pieces) => {
            const [root, markdown] = fresh();
            for (let n = 1; pieces && n <= text.length; n++) markdown.show(text.slice(0, n), true);
            markdown.show(text);
            return [...root.querySelectorAll("*")].map((e) =>
              [e.localName, e.textContent, [...e.attributes].map((a) => a.name + a.value).sort()]);
        })""",
        text,
    )
    assert streamed == whole


def test_no_piece_shows_markup_or_takes_back_a_node(renderer):
    seen, removed = renderer.evaluate(
        """text => {
            const [root, markdown] = fresh(), seen = [], removed = [];
            const observer = new MutationObserver(() => {});
            observer.observe(root, { childList: true, subtree: true });
            for (let n = 1; n <= text.length + 1; n++) {
              markdown.show(text.slice(0, n), n <= text.length);
              seen.push(root.textContent);
              for (const { removedNodes } of observer.takeRecords())
                removed.push(...[...removedNodes].map((node) => node.textContent));
            }
            return [seen, removed];
        }""",
        LONG,
    )
    assert [text for text in seen if set(text) & set("*`[]|~<#")] == []
    assert removed == ["two"]  # Plain text, until its address was whole.


@pytest.mark.parametrize(
    ("start", "unit"),
    [("", "A **b** c.\n\n"), ("", "- A **b** c.\n"), ("|a|b|\n|-|-|\n", "|A **b**|c|\n")],
)
def test_a_piece_costs_no_more_in_a_long_answer(renderer, start, unit):
    """Counted in elements that are looked at."""
    short, long = renderer.evaluate(
        """([start, unit]) => [5, 200].map((count) => {
            const [, markdown] = fresh(), { getAttributeNames } = Element.prototype;
            const text = start + unit.repeat(count);
            markdown.show(text, true);
            let looked = 0;
            Element.prototype.getAttributeNames = function () {
              looked++;
              return getAttributeNames.call(this);
            };
            markdown.show(text + unit, true);
            Element.prototype.getAttributeNames = getAttributeNames;
            return looked;
        })""",
        [start, unit],
    )
    assert 0 < long <= short


def test_a_piece_costs_no_more_in_a_long_conversation(renderer):
    read, parts = renderer.evaluate(
        """() => {
            const [root] = fresh(), log = new view.Log(root, "https://shop.example/", {});
            const read = new Set();
            const messages = [...Array(200).keys()].map((n) =>
              ({ id: `m${n}`, role: "user", get text() { read.add(n); return `m${n}` } }));
            const stream = { id: "s", role: "assistant", text: "A" };
            const tasks = new Map([["request", {}]]);
            const state = { snapshot: { messages }, stream, drafts: [], tasks, visitor: {} };
            const conversation = { state };
            log.draw(conversation);
            read.clear();
            stream.text += "B";
            log.draw(conversation);
            const looked = [...read];
            messages[7] = { id: "m7", role: "user", text: "Replaced" };
            log.draw(conversation);
            return [looked, [...root.children].map((part) => [...part.children].map(words))];
        }"""
    )
    assert read == [199]
    assert [len(part) for part in parts] == [32] * 6 + [9]
    texts = [text for part in parts for text in part]
    assert texts == [*("Replaced" if n == 7 else f"m{n}" for n in range(200)), "AB"]

"""Pages with strict headers or spoilt built-ins. Each runs all that a page can load."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import wheels
from support.stage import staged

ROOT = Path(__file__).parents[3]
POLICIES = re.findall(
    r"^Content-Security-Policy: (.+)$", (ROOT / "docs/host-pages.md").read_text(), re.MULTILINE
)
PYTHON = """
import js, pagehand
from pyodide.ffi import to_js
chat = pagehand.init(built_in_tools={"analysis": True})

@chat.tool(read_only=True, packages=["helper"])
async def double(numbers: list[int], call: pagehand.Call) -> dict:
    "Double each."
    call.show(pagehand.Chart([{"x": n, "y": n} for n in numbers], x="x", y="y", title="Numbers"))
    import helper
    assert await pagehand.request("GET", "/price.json") == 5
    return {"doubled": [n * 2 for n in numbers], "theirs": to_js(numbers)}
"""
JAVASCRIPT = """
Pagehand.setContext({ tags: ["a", "b"] });
Pagehand.registerTool({
  name: "echo", description: "Echo.", examples: ["Say it back"], confirm: false,
  parameters: { type: "object", properties: { words: { type: "array" } }, required: ["words"] },
  handler: ({ words }, call) => {
    call.show(Pagehand.Table(words.map((word) => ({ word }))));
    return { words, unique: new Set(words), when: new Date(0), nested: [[1], "x"] };
  },
});
"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    with pytest.MonkeyPatch.context() as patch, wheels.shelves(patch, folder) as shelves:
        shelves.on_index("helper", "1.0")
        with staged(folder, {"packages": ["helper"]}, packages_url=shelves.mirror) as stage:
            stage.site.files |= {"/price.json": "5", "/tools.js": JAVASCRIPT}
            yield stage


def everything_works(visitor, stage, head=""):
    head += stage.loader('data-key="shop" data-debug nonce="RANDOM"')
    head += '<script nonce="RANDOM" type="module" src="/tools.js"></script>'
    visitor.open(stage.publish(PYTHON, head=head))
    assert visitor.call("double", numbers=[1, 2]) == {"doubled": [2, 4], "theirs": [1, 2]}
    expect(visitor.log.get_by_role("figure", name="Numbers")).to_be_visible()
    assert visitor.call("echo", words=["a", "a"]) == {
        "words": ["a", "a"],
        "unique": ["a"],
        "when": "1970-01-01T00:00:00.000Z",
        "nested": [[1], "x"],
    }
    expect(visitor.log.get_by_role("cell", name="a")).to_have_count(2)
    assert '{"tags":["a","b"]}' in str(stage.model.requests[-1])
    code = "import helper; print(await tools.double(numbers=[4]))"
    assert "[8]" in visitor.call("run_python", code=code)["output"]
    assert visitor.thrown == []
    assert not [line for line in visitor.console if re.search("Content.Security|Pagehand:", line)]


def policy(stage, which=0):
    return POLICIES[which].replace("https://assistant.example", stage.assistant)


def test_an_old_library_has_spoilt_the_built_ins(visitor, stage):
    stage.site.files["/old.js"] = (ROOT / "tests/browser/pages/old-library.js").read_text()
    everything_works(visitor, stage, '<script src="/old.js"></script>')
    assert visitor.page.evaluate(
        "[Array.from, [].toJSON, JSON.stringify].every((one, index) => one === theirs[index])"
    )


def test_the_documented_policy_on_a_page_that_requires_corp(visitor, stage):
    stage.site.headers["Content-Security-Policy"] = policy(stage)
    stage.site.headers["Cross-Origin-Embedder-Policy"] = "require-corp"
    everything_works(visitor, stage)


def test_the_documented_policy_with_a_nonce_on_an_isolated_page(visitor, stage):
    stage.site.headers |= {
        "Content-Security-Policy": policy(stage, 1),
        "Cross-Origin-Embedder-Policy": "require-corp",
        "Cross-Origin-Opener-Policy": "same-origin",
    }
    everything_works(visitor, stage)
    assert visitor.page.evaluate("crossOriginIsolated")


@pytest.mark.parametrize(
    ("directive", "source"),
    [
        ("frame-src", "ASSISTANT"),
        ("connect-src", "ASSISTANT"),
        ("connect-src", "'self'"),
        ("script-src", "'wasm-unsafe-eval'"),
    ],
)
def test_the_console_names_what_a_policy_lacks(visitor, stage, directive, source):
    source = source.replace("ASSISTANT", stage.assistant)
    lacking = re.sub(f"({directive}[^;]*?) {source}", r"\1", policy(stage))
    stage.site.headers["Content-Security-Policy"] = lacking
    visitor.page.goto(stage.publish(PYTHON))
    visitor.launcher.click()
    assert visitor.logged(
        f"Pagehand: the page's Content-Security-Policy needs {directive} {source}"
    )

"""How the chat and Python come into a page, and what happens when they cannot."""

import json

import pytest
from playwright.sync_api import expect

from support.script import DONE, calling
from tooling.node import PYODIDE
from tooling.runtime import PYSCRIPT

TOOLS = '''import pagehand

chat = pagehand.get_instance()


@chat.tool(read_only=True)
def hello() -> str:
    """Greet."""
    return "hello"
'''


def test_python_loads_on_intent_and_the_first_message_waits_for_it(visitor, stage):
    page = visitor.page
    held = []
    page.route("**/tools.py", lambda route: held.append(route), times=1)
    page.goto(stage.publish(TOOLS), wait_until="networkidle")
    assert [url for url in visitor.requests if "favicon" not in url][1:] == [
        f"{stage.assistant}/pagehand.js"
    ]
    visitor.launcher.hover()
    visitor.wait(lambda: held)
    expect(visitor.input).to_be_hidden()

    visitor.launcher.click()
    asked = len(stage.model.requests)
    visitor.send(calling(("hello", {})))
    expect(visitor.frame.get_by_role("status")).to_contain_text("tools ready")
    assert len(stage.model.requests) == asked
    held[0].continue_()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == ["hello"]
    assert all(url.startswith((stage.origin, stage.assistant)) for url in visitor.requests)


def test_python_can_give_the_key_and_send_before_the_frame_is_ready(visitor, stage):
    source = (
        "import pagehand\n"
        "tool = {'name': 'hello', 'description': 'Greet.', 'execute': lambda arguments: 'hello'}\n"
        "chat = pagehand.init(key='shop', tools=[tool | {'confirm': False}])\n"
        f"print(chat.status, chat.send_message({calling(('hello', {}))!r}))"
    )
    visitor.page.goto(stage.publish(source, head=stage.loader('data-load="eager"')))
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == ["hello"]
    assert "loading sent" in visitor.console


def test_a_page_with_its_own_pyscript_keeps_it(visitor, stage):
    for folder in (PYODIDE, PYSCRIPT / "dist"):
        files = (path for path in folder.iterdir() if path.is_file())
        stage.site.files |= {f"/stock/{path.name}": path.read_bytes() for path in files}
    config = {
        "interpreter": "/stock/pyodide.mjs",
        "files": {f"{stage.assistant}/pagehand.zip": "./*"},
    }
    stage.site.files["/own.py"] = TOOLS + "print('registered')"
    head = (
        f'{stage.loader()}<script type="module" src="/stock/core.js"></script>'
        f"<script type='py' src='own.py' config='{json.dumps(config)}'></script>"
    )
    visitor.page.goto(stage.publish(head=head))
    visitor.logged("registered")
    visitor.launcher.click()
    assert visitor.call("hello") == "hello"
    assert not any("/runtime/" in url for url in visitor.requests)


def test_the_sites_own_config_and_scripts_are_merged(visitor, stage):
    stage.site.files |= {
        "/py/config.toml": '\ufeff[files]\r\n"./words.py" = ""\r\n',
        "/py/words.py": "WORD = 'merged'",
        "/first.py": "\ufeffimport words\r\n",
    }
    head = stage.loader() + '<script type="py" src="first.py" config="py/config.toml"></script>'
    visitor.open(stage.publish(TOOLS.replace('"hello"', "words.WORD"), head=head))
    assert visitor.call("hello") == "merged"


def test_a_syntax_error_shows_in_the_console_only_and_chat_works(visitor, stage):
    visitor.open(stage.publish("import pagehand\n\ndef broken(:\n"))
    assert visitor.offered() == {}
    assert visitor.logged('tools.py", line 3', "SyntaxError")
    expect(visitor.page.locator("body")).to_have_text("A shop")
    assert visitor.thrown == []


@pytest.mark.parametrize(
    "file",
    [
        "core.js",
        "interpreter.js",
        "pyodide.mjs",
        "pyodide.asm.mjs",
        "pyodide.asm.wasm",
        "python_stdlib.zip",
        "sdk.zip",
    ],
)
def test_chat_works_at_once_when_python_fails_to_load(visitor, stage, file):
    # With the page's timers stopped, the 30 s fallback cannot be what lets the message through.
    visitor.page.add_init_script(
        "if (window === top) { const real = setTimeout;"
        "window.setTimeout = (f, ms, ...rest) => ms < 30000 ? real(f, ms, ...rest) : 0 }"
    )
    visitor.page.route(f"**/{file}", lambda route: route.abort())
    visitor.open(stage.publish(TOOLS))
    assert visitor.offered() == {}
    assert visitor.logged("Python could not load")
    expect(visitor.page.locator("body")).to_have_text("A shop")


@pytest.mark.parametrize(("wasm", "tools"), [("'wasm-unsafe-eval'", ["hello"]), ("", [])])
def test_what_the_sites_csp_must_allow(visitor, stage, wasm, tools):
    ours = stage.assistant
    stage.site.headers["Content-Security-Policy"] = (
        f"default-src 'self'; script-src {ours} {wasm}; connect-src 'self' {ours}; frame-src {ours}"
    )
    visitor.open(stage.publish(TOOLS))
    assert list(visitor.offered()) == tools
    if wasm:
        assert visitor.call("hello") == "hello"
        assert not [line for line in visitor.console if "Content Security Policy" in line]
    assert visitor.launcher.bounding_box()["height"] == 56


def test_a_wrong_key_says_so_and_covers_nothing(visitor, stage):
    visitor.page.goto(stage.publish(head=stage.loader('data-key="nope"')))
    visitor.launcher.click()
    expect(visitor.page.get_by_role("status")).to_contain_text("unavailable")
    assert visitor.logged('has the site "nope"')
    expect(visitor.page.locator("iframe")).to_have_count(0)
    assert visitor.thrown == []


def test_the_page_sees_only_the_bridge_to_the_loader(visitor, stage):
    visitor.open(stage.publish())
    private = {"state", "registry", "provide", "listen"}
    assert set(visitor.page.evaluate("Object.keys(__pagehand)")) == private

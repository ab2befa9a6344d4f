"""When Python cannot give the page its tools, the visitor and the developer are told."""

import re

import pytest
from playwright.sync_api import expect

from support.chromium import QUIET, chromium
from support.visitor import Visitor

TOOLS = '''import pagehand

chat = pagehand.get_instance()


@chat.tool(read_only=True)
def hello() -> str:
    """Greet."""
    return "hello"
'''
NOTICE = "tools could not be loaded"
LISTENER = "window.errors = []; Pagehand.on('error', (error) => errors.push(error))"


@pytest.mark.parametrize("file", ["interpreter.js", "pyodide.asm.mjs", "tools.py"])
def test_retry_takes_up_a_failed_download_in_the_same_page(visitor, stage, file):
    visitor.page.route(f"**/{file}", lambda route: route.abort())
    visitor.open(stage.publish(TOOLS, LISTENER))
    expect(visitor.frame.get_by_role("alert")).to_contain_text(NOTICE)
    visitor.page.unroute(f"**/{file}")
    visitor.button("Retry").click()
    assert visitor.call("hello") == "hello"
    expect(visitor.button("Retry")).to_be_hidden()
    assert [error["code"] for error in visitor.page.evaluate("errors")] == ["python"]


def test_a_script_that_fails_halfway_shows_in_the_inspector_at_its_own_line(visitor, stage):
    source = f"\n\n{TOOLS}\nraise KeyError('halfway')\n"
    visitor.open(stage.publish(source, head=stage.loader('data-key="shop" data-debug')))
    expect(visitor.frame.get_by_role("alert")).to_contain_text(NOTICE)
    line = len(source.splitlines())
    traceback = visitor.page.get_by_role("group", name="Traceback")
    expect(traceback).to_contain_text(re.compile(rf'tools.py", line {line}, .*halfway', re.DOTALL))
    assert visitor.call("hello") == "hello"

    stage.site.files["/tools.py"] = TOOLS
    visitor.button("Retry").click()
    expect(traceback).to_have_count(0)
    assert list(visitor.offered()) == ["hello"]
    expect(visitor.button("Retry")).to_be_hidden()


def test_python_answers_with_all_cookies_blocked(browser, stage, tmp_path):
    (tmp_path / "Default").mkdir()
    blocked = '{"profile": {"default_content_setting_values": {"cookies": 2}}}'
    (tmp_path / "Default" / "Preferences").write_text(blocked)
    launch = browser.browser_type.launch_persistent_context
    with launch(tmp_path, executable_path=chromium(), args=QUIET) as context:
        visitor = Visitor(context.new_page(), stage).open(stage.publish(TOOLS))
        assert visitor.page.evaluate("document.cookie = 'a=1', document.cookie") == ""
        assert visitor.call("hello") == "hello"
        assert visitor.thrown == []

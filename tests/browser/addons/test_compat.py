"""compat.js, under code written for Kookee and for TeamAI."""

import pytest
from playwright.sync_api import expect

from support.script import DONE, calling

TOOL = """
const tool = (name, more) => ({ name, description: "A tool.", handler: () => name, ...more });
const names = () => Pagehand.getRegisteredTools().map((tool) => tool.name);
"""
WRITE = """
const write = () => fetch("/api/write", { method: "POST", body: "{}" }).then((r) => r.json());
"""


def publish(stage, script, attributes="", before="", **page):
    """A classic inline script comes directly after the tag."""
    head = f"{before}{stage.loader(attributes, 'compat.js')}<script>{TOOL}{script}</script>"
    return stage.publish(head=head, **page)


def kookee(stage, *tools):
    init = f'KookeeChat.init({{ apiKey: "shop", tools: [{", ".join(tools)}] }});'
    return publish(stage, WRITE + init)


def refusal(page, code):
    return page.evaluate(f"() => {{ try {{ {code} }} catch (error) {{ return error.message }} }}")


def test_kookee_tools_run_without_python_and_only_with_valid_arguments(visitor, stage):
    order = """tool("get_order", {
      label: "Looking up your order",
      parameters: {
        type: "object",
        properties: { id: { type: "string", pattern: "^[0-9]+$" } },
        required: ["id"],
      },
      handler: async ({ id }) => ({ id }),
    })"""
    visitor.open(kookee(stage, order))
    assert "does not match pattern" in visitor.call("get_order", id="not digits")["error"]
    assert visitor.call("get_order", id="1042") == {"id": "1042"}
    assert "^[0-9]+$" in str(stage.model.requests[-1].tools["get_order"])
    expect(visitor.log).to_contain_text("Looking up your order")
    assert "The handler did not run" in visitor.call("get_order", id=7)["error"]
    assert [url for url in visitor.requests if "/runtime/" in url or ".zip" in url] == []
    assert visitor.thrown == []


def test_kookees_limits_and_a_second_init(page, stage):
    page.goto(kookee(stage, 'tool("first")'))
    page.evaluate('Pagehand.registerTool(tool("Other"))')
    for name in ["a", "Upper", "_low", "1st", "with-dash", "a" * 42]:
        message = refusal(page, f'KookeeChat.init({{ tools: [tool("fine"), tool("{name}")] }})')
        assert "[a-z][a-z0-9_]{1,40}" in message
    assert "reserved" in refusal(page, 'KookeeChat.init({ tools: [tool("get_entry")] })')
    many = "KookeeChat.init({{ tools: Array.from({{ length: {} }}, (_, i) => tool(`t${{i}}`)) }})"
    assert "at most 10 tools" in refusal(page, many.format(11))
    assert '"shop"' in refusal(page, 'KookeeChat.init({ apiKey: "other", tools: [] })')
    page.evaluate('KookeeChat.init({ apiKey: "shop" })')
    assert page.evaluate("names()") == ["first", "Other"]

    assert refusal(page, many.format(10)) is None
    page.evaluate(f'KookeeChat.init({{ tools: [tool(" ab "), tool("{"a" * 41}")] }})')
    assert page.evaluate("names()") == ["Other", "ab", "a" * 41]
    expect(page.get_by_role("button", name="Open chat")).to_have_count(1)


def test_kookees_options_are_passed_on_and_the_tags_key_wins(page, stage):
    script = """KookeeChat.init({
      apiKey: "the old key",
      builtInTools: { catalog: false, navigate: true },
      onNavigate: (path) => `went to ${path}`,
    })"""
    page.goto(publish(stage, script, 'data-key="shop"'))
    state = page.evaluate("__pagehand.state")
    assert state["key"] == "shop"
    assert state["builtInTools"] == {"catalog": False, "navigate": True, "analysis": False}
    assert page.evaluate("__pagehand.onNavigate('/cart')") == "went to /cart"
    assert refusal(page, 'Pagehand.getInstance("the old key")') is None


def test_the_tags_key_wins_in_python(visitor, stage):
    python = """
import pagehand

chat = pagehand.init({"apiKey": "the old key"})
chat.register_tool(name="from_python", description="A tool.", handler=len)
"""
    visitor.open(publish(stage, "", 'data-key="shop"', python=python))
    assert "from_python" in visitor.offered()


def test_the_globals_ask_only_where_a_tool_says_so_and_our_own_api_asks(visitor, stage):
    script = """
    KookeeChat.init({ apiKey: "shop", tools: [tool("kookee"), tool("sure", { confirm: true })] });
    tai.getInstance().registerTool(tool("teamai"));
    Pagehand.registerTool(tool("ours"));"""
    page = visitor.open(publish(stage, script)).page
    for name in ("kookee", "teamai"):
        assert visitor.call(name) == name
    for name in ("sure", "ours"):
        visitor.send(calling((name, {})))
        visitor.button("Allow").click()
        visitor.wait(lambda name=name: stage.results == [name])
        visitor.until_idle()
    misspelt = 'tai.getInstance().registerTool(tool("lost", { confrim: true }))'
    assert "write confirm" in refusal(page, misspelt)


def test_a_kookee_handler_has_15_seconds_and_others_keep_30(visitor, stage):
    visitor.page.clock.install()
    stuck = "{ handler: () => new Promise(() => console.log('started')) }"
    visitor.open(kookee(stage, f'tool("strict", {stuck})'))
    visitor.page.evaluate(f'Pagehand.registerTool({{ ...tool("plain", {stuck}), confirm: false }})')
    for name, seconds in [("strict", 15), ("plain", 30)]:
        visitor.console.clear()
        visitor.send(calling((name, {})))
        visitor.logged("started")
        visitor.page.clock.fast_forward(seconds * 1000)
        visitor.until_idle()
        [result] = stage.results
        assert f"timed out after {seconds} s" in result["error"]
        assert result["outcome"] == "unknown"


def test_a_write_guarded_by_confirm(visitor, stage):
    guarded = 'tool("cancel", { handler: () => confirm("Sure?") ? write() : { error: "Kept" } })'
    visitor.open(kookee(stage, guarded))
    visitor.page.once("dialog", lambda dialog: dialog.dismiss())
    assert visitor.call("cancel") == {"error": "Kept"}
    assert stage.site.writes == []
    visitor.page.once("dialog", lambda dialog: dialog.accept())
    assert visitor.call("cancel") == {"written": 1}


@pytest.mark.parametrize("then", ["(write(), 'done')", "write()"])
def test_a_confirm_accepted_after_the_deadline_is_the_truth_or_unknown(visitor, stage, then):
    # The deadline passes before the dialog opens, with no chance for a timer to run in between.
    late = f"""tool("cancel", {{ timeout: 0.01, handler() {{
      for (const end = performance.now() + 30; performance.now() < end; );
      return confirm("Sure?") && {then};
    }} }})"""
    visitor.open(kookee(stage, late))
    visitor.page.once("dialog", lambda dialog: dialog.accept())
    result = visitor.call("cancel")
    visitor.wait(lambda: stage.site.writes)
    assert result == "done" or result["outcome"] == "unknown"


def test_a_confirm_that_outlasts_the_frames_patience_is_unknown(visitor, stage):
    visitor.open(kookee(stage, 'tool("cancel", { handler: () => confirm("Sure?") && write() })'))
    # The frame waits for the site's 30 s and 10 more. Make that short, and no other wait.
    visitor.input.evaluate("""() => {
      const wait = setTimeout;
      window.setTimeout = (then, ms) => wait(then, ms === 40000 ? 200 : ms);
    }""")
    dialogs = []
    visitor.page.once("dialog", lambda dialog: dialogs.append(dialog))
    with visitor.page.expect_response("**/abandon"):
        visitor.send(calling(("cancel", {})))
    assert stage.site.writes == []
    dialogs[0].accept()
    visitor.wait(lambda: stage.site.writes)
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results[0]["outcome"] == "unknown"
    expect(visitor.log).to_contain_text("it may have happened")


def test_teamais_four_methods(visitor, stage):
    script = """
    addEventListener("teamAIChatbotReady", () => {
      window.bot = tai.getInstance("shop");
      bot.registerTool({
        name: "getWeather",
        displayName: "Checking the sky",
        description: "The weather.",
        parameters: { type: "object", properties: { city: { type: "string" } } },
        execute: async ({ city }) => ({ city, sky: "clear" }),
      });
    });"""
    page = visitor.page
    page.goto(publish(stage, script, body='<div data-chatbot-id="shop"></div>'))
    page.wait_for_function("window.bot")
    assert page.evaluate("bot.getRegisteredTools().map((tool) => tool.name)") == ["getWeather"]
    message = calling(("getWeather", {"city": "Oslo"}))
    sent = page.evaluate("text => [bot.sendMessage(text), bot.sendMessage(text)]", message)
    assert sent == ["sent", "busy"]
    expect(visitor.log).to_contain_text(DONE)
    expect(visitor.log).to_contain_text("Checking the sky")
    assert stage.results == [{"city": "Oslo", "sky": "clear"}]
    assert page.evaluate('[1, 2].map(() => bot.unregisterTool("getWeather"))') == [True, False]
    visitor.until_idle()
    assert "getWeather" not in visitor.offered()


LATER = """addEventListener("load", () => setTimeout(() => {
  document.body.insertAdjacentHTML("beforeend", '<div data-chatbot-id="shop"></div>');
}, 20));"""


@pytest.mark.parametrize(
    ("attributes", "script", "body"),
    [
        ('data-key="shop"', 'tai.getInstance("old")', '<div data-chatbot-id="old"></div>'),
        ("", 'tai.getInstance("old")', '<div data-chatbot-id="shop"></div>'),
        ("", 'tai.getInstance("shop")', ""),
        ("defer", "", '<div data-chatbot-id="shop"></div>'),
        ("", LATER, ""),
    ],
    ids=["tag", "element", "id", "deferred", "element rendered later"],
)
def test_where_the_key_comes_from(visitor, stage, attributes, script, body):
    visitor.page.goto(publish(stage, script, attributes, body=body))
    expect(visitor.launcher).to_be_visible()
    assert visitor.page.evaluate("__pagehand.state.key") == "shop"
    assert visitor.thrown == []


LISTEN = """<script>
const heard = [];
const READY = "teamAIChatbotReady";
const listener = (name) => () => heard.push(window.tai ? name : `${name}, too early`);
const listen = (name, options) => window.addEventListener(READY, listener(name), options);
listen("before");
</script>"""


@pytest.mark.parametrize("attributes", ["", "defer", "async"])
def test_every_listener_hears_the_ready_event_once(visitor, stage, attributes):
    stage.site.files["/deferred.js"] = 'listen("deferred")'
    script = """
    listen("inline");
    document.addEventListener("DOMContentLoaded", () => listen("parsed"));
    addEventListener("load", () => listen("load"));
    addEventListener(READY, () => listen("nested"));"""
    body = '<script defer src="/deferred.js"></script>' + stage.loader(attributes, "compat.js")
    page = visitor.page
    page.goto(publish(stage, script, attributes, LISTEN, javascript='listen("module")', body=body))
    page.wait_for_function('heard.includes("nested")')
    page.evaluate("""() => {
      window.twice = listener("late");
      addEventListener(READY, twice);
      addEventListener(READY, twice);
      addEventListener(READY, { handleEvent: listener("object") }, { once: true });
      const removed = listener("removed");
      addEventListener(READY, removed);
      removeEventListener(READY, removed);
      listen("aborted", { signal: AbortSignal.abort() });
    }""")
    page.evaluate("addEventListener(READY, twice)")
    expected = "before inline deferred module parsed load nested late object"
    assert sorted(page.evaluate("heard")) == sorted(expected.split())
    assert visitor.thrown == []


def test_python_hears_it_and_so_does_a_page_that_never_finishes_loading(visitor, stage):
    python = """
from pyodide.ffi import create_proxy
from pyscript import window

import pagehand

def ready(event):
    window.heard.push("python")
    pagehand.get_instance().register_tool(name="from_python", description="A tool.", handler=len)

window.addEventListener("teamAIChatbotReady", create_proxy(ready))
"""
    before = LISTEN.replace("const heard", "var heard")
    script = 'addEventListener(READY, () => tai.getInstance().registerTool(tool("from_script")))'
    body = '<img src="/slow.png" alt=""><div data-chatbot-id="shop"></div>'
    page = visitor.page
    held = []
    page.route("**/slow.png", lambda route: held.append(route))
    url = publish(stage, script, before=before, python=python, body=body)
    page.goto(url, wait_until="domcontentloaded")
    visitor.launcher.click()
    visitor.wait(lambda: "python" in page.evaluate("heard"))
    assert {"from_script", "from_python"} <= set(visitor.offered())
    held[0].abort()
    page.wait_for_load_state()
    page.evaluate("new Promise((resolve) => setTimeout(resolve))")
    assert page.evaluate("heard") == ["before", "python"]

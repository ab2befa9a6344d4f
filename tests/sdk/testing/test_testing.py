"""`pagehand.testing`: loading, isolation, calls and deadlines."""

import asyncio
import signal
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import pagehand
from pagehand.testing import Response, _fake_page, load

HEAD = "import asyncio, time, pagehand\nchat = pagehand.get_instance()\n"
signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no interval timer")


def tool(body, signature="", options="read_only=True"):
    lines = textwrap.indent(textwrap.dedent(body), "    ")
    return f'@chat.tool({options})\nasync def act({signature}):\n    """Act."""\n{lines}\n'


@pytest.fixture
def loaded(tmp_path):
    with ExitStack() as pages:

        def loaded(source, **options):
            (tmp_path / "tools.py").write_text(HEAD + textwrap.dedent(source), encoding="utf-8")
            return pages.enter_context(load(tmp_path / "tools.py", **options))

        yield loaded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_runs_as_under_pyscript_however_it_was_saved(tmp_path, encoding, newline):
    source = HEAD + "word = await asyncio.sleep(0, 'thé')\n" + tool("return [word, __name__]")
    (tmp_path / "tools.py").write_text(source, encoding=encoding, newline=newline)
    with load(str(tmp_path / "tools.py")) as page:
        assert page.call("act").text == '["thé","__main__"]'


def test_pages_share_nothing_and_leave_nothing(loaded, tmp_path, monkeypatch):
    (tmp_path / "counter.py").write_text("import js\nseen = []\n")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "more.py").write_text("seen = []\n")
    monkeypatch.setitem(sys.modules, "js", "the test's own")
    monkeypatch.setitem(sys.modules, "counter", "the test's own")
    source = "import pyscript, pyodide.ffi\n" + tool("""
        import counter, parts.more
        counter.seen.append(1), parts.more.seen.append(1)
        return len(counter.seen + parts.more.seen)""")

    def state():
        names = ("js", "pyscript", "pyodide.ffi", "counter", "parts", "parts.more", "__main__")
        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        own = pagehand.get_instance().get_registered_tools()
        return [sys.modules.get(name) for name in names], [*sys.path], time.sleep, handlers, own

    before = state()
    first, second = loaded(source), loaded(source)
    assert [page.call("act").value for page in (first, first, second)] == [2, 4, 2]
    with pytest.raises(ZeroDivisionError):
        loaded(source + "1 / 0")
    assert state() == before
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_dataclass_with_postponed_hints_works(tmp_path):
    model = "import dataclasses\n@dataclasses.dataclass\nclass Line:\n    count: int\n"
    source = "from __future__ import annotations\n" + HEAD + model
    (tmp_path / "tools.py").write_text(source + tool("return line.count", "line: Line"))
    with load(tmp_path / "tools.py") as page:
        assert page.call("act", line={"count": 2}).value == 2


def test_a_call_is_validated_truncated_and_reported(loaded):
    body = "call.progress(call.id)\nreturn list(range(name))"
    page = loaded(tool(body, "name: int, call: pagehand.Call"), max_result_chars=200)
    refused = page.call("act", name="many")
    assert (refused.state, refused.progress) == ("failed", [])
    assert "name" in refused.value["error"]
    result = page.call("act", {"name": 1000})
    assert (result.state, result.progress) == ("succeeded", [result.call_id])
    assert len(result.text) <= 200
    assert result.value[:2] == [0, 1]
    assert "of 1000 items left out" in result.text


def test_a_handlers_traceback_goes_to_the_errors(loaded):
    page = loaded(tool("raise KeyError('sku')"))
    assert page.call("act").value == {"error": "Error executing tool: 'sku'"}
    assert 'tools.py", line 6' in page.errors[0]


@pytest.mark.parametrize("in_async_test", [False, True])
@pytest.mark.parametrize(
    "body",
    [
        "await asyncio.sleep(600)",
        "time.sleep(600)",
        "from time import sleep; sleep(600)",
        pytest.param("while True: pass", marks=signals),
        pytest.param("import re; re.match('(a+)+$', 'a' * 80 + 'b')", marks=signals),
    ],
)
def test_the_deadline_stops_a_write(loaded, body, in_async_test):
    def run():
        return loaded(tool(body, options=""), timeout=0.15).call("act")

    async def async_test():
        loop, task, result = asyncio.get_running_loop(), asyncio.current_task(), run()
        await asyncio.sleep(0)
        assert (asyncio.get_running_loop(), asyncio.current_task()) == (loop, task)
        return result

    result = asyncio.run(async_test()) if in_async_test else run()
    assert result.state == result.value["outcome"] == "unknown"


def test_off_the_main_thread_a_sleep_is_still_stopped(loaded):
    page = loaded(tool("time.sleep(600)"), timeout=0.15)
    with ThreadPoolExecutor() as threads:
        assert "0.15" in threads.submit(page.call, "act").result().value["error"]


@pytest.mark.parametrize(
    "source", ["await asyncio.Event().wait()", pytest.param("while True: pass", marks=signals)]
)
def test_a_file_that_never_ends_is_stopped(loaded, monkeypatch, source):
    monkeypatch.setattr(_fake_page, "SCRIPT_SECONDS", 0.05)
    with pytest.raises(TimeoutError, match=r"still running after 0\.05 s"):
        loaded(source)


def test_a_request_is_recorded_with_its_csrf_token(loaded):
    body = "return await pagehand.request('POST', 'api/7', params={'a': [1, 2], 'b': 3}, json=[4])"
    api = {"post /shop/api/*": lambda request: request.json, "*": "too general"}
    page = loaded(tool(body), api=api, url="/shop/", cookies={"csrftoken": "abc"})
    assert page.call("act").value == [4]
    (request,) = page.requests
    assert (request.path, request.params) == ("/shop/api/7", {"a": ["1", "2"], "b": "3"})
    assert request.headers["X-CSRFToken"] == "abc"


@pytest.mark.parametrize(
    ("answer", "state", "text"),
    [
        ("Shipped", "succeeded", '"Shipped"'),
        (Response(204), "succeeded", "null"),
        (lambda request: asyncio.sleep(0, []), "succeeded", "[]"),
        (Response(409, json={"detail": "Too late"}), "failed", "answered 409: Too late"),
        (Response(text="<html>", redirect="/login"), "failed", "not signed in"),
        (ConnectionError, "unknown", "got no answer"),
    ],
)
def test_an_answer_is_read_as_in_the_page(loaded, answer, state, text):
    page = loaded(tool("return await pagehand.request('POST', '/a')", options=""))
    page.api["POST /a"] = answer
    result = page.call("act")
    assert result.state == state
    assert text in result.text


@pytest.mark.parametrize(
    ("api", "kind", "message"),
    [
        ({"POST /a": 1}, AssertionError, 'Nothing fakes "GET /a".*Faked: POST /a'),
        ({"GET /a?id=1": 1}, ValueError, "no query"),
        ({"/a": 1}, ValueError, "a method and a path"),
        ({"GET /a": lambda request: request.params["id"]}, KeyError, "id"),
    ],
)
def test_a_faulty_fake_fails_the_test_though_the_handler_swallows_it(loaded, api, kind, message):
    page = loaded(tool("try: await pagehand.request('GET', '/a')\nexcept Exception: pass"), api=api)
    with pytest.raises(kind, match=message):
        page.call("act")


def test_a_fake_runs_as_test_code_so_that_it_can_call_django(loaded):
    def view(request):
        with pytest.raises(RuntimeError, match="no running event loop"):
            asyncio.get_running_loop()
        return "pyscript" in sys.modules

    page = loaded(tool("return await pagehand.request('GET', '/a')"), api={"GET /a": view})
    assert page.call("act").value is False


def test_the_other_ways_to_fetch_use_the_same_routes(loaded):
    source = """
        from pyscript import fetch
        from pyodide.http import pyfetch
        rates = await fetch("https://rates.example/eur").json()
        answer = await pyfetch("/a", method="POST", body='{"b": 1}')
        seen = rates, answer.ok, await answer.string()
    """
    api = {"GET https://rates.example/eur": 1.1, "POST /a": Response(400, text="No")}
    page = loaded(source, api=api)
    assert page.module.seen == (1.1, False, "No")
    assert page.requests[1].json == {"b": 1}


def test_javascript_is_a_mock_that_the_test_configures(loaded):
    source = "import js\nfrom pyscript import document, window\n" + tool("""
        await window.navigator.clipboard.writeText(document.title)
        js.localStorage.setItem("visits", 1)
        return [js.location.pathname, *map(js.localStorage.getItem, ["visits", "absent"])]""")
    page = loaded(source, js={"document.title": "Cart"}, url="/cart")
    assert page.call("act").value == ["/cart", "1", None]
    page.js.navigator.clipboard.writeText.assert_called_once_with("Cart")


def test_a_value_that_was_never_configured_is_no_result(loaded):
    result = loaded("import js\n" + tool("return js.document.title")).call("act")
    assert result.state == "failed"
    assert "MagicMock" in result.text


def test_dom_events_reach_their_listeners(loaded):
    page = loaded("""
        from js import document
        from pyodide.ffi import create_proxy
        from pyscript import when
        heard = []
        proxy = create_proxy(lambda event: heard.append(event.detail))
        document.addEventListener("click", proxy)
        @when("click", "#help")
        async def clicked():
            heard.append("help")
    """)
    page.dispatch("click", detail=1)
    page.dispatch("click", page.js.document, detail=2)
    page.js.document.removeEventListener("click", page.module.proxy)
    page.dispatch("click", detail=3)
    page.dispatch("keyup")
    assert page.module.heard == [1, "help", 2, "help"]


def test_the_test_sees_what_the_file_tells_the_chat(loaded):
    page = loaded("""
        chat.set_context({"plan": "free"})
        chat.identify("token")
        answers = [chat.send_message("Hello"), chat.send_message("Too soon")]
        chat.on("message", lambda message: chat.send_message(message["text"]))
    """)
    page.emit("status", "idle")
    page.emit("message", {"text": "Again"})
    assert (page.module.answers, page.messages) == (["sent", "busy"], ["Hello", "Again"])
    assert (page.context, page.identity) == ({"plan": "free"}, "token")
    page.run(page.module.chat.reset)
    assert (page.context, page.identity) == (None, None)


@pytest.mark.parametrize("kind", ["def", "async def"])
def test_each_look_at_the_identity_asks_the_files_function(loaded, kind):
    page = loaded(f"""
        tokens = ["first", None, b"bytes"]
        {kind} fresh():
            return tokens.pop(0)
        chat.identify(fresh)
    """)
    assert (page.identity, page.identity) == ("first", None)
    with pytest.raises(TypeError, match="got bytes"):
        _ = page.identity


@pytest.mark.parametrize("kind", ["def", "async def"])
def test_each_look_at_the_context_asks_the_files_function(loaded, kind):
    page = loaded(f"""
        contexts = [{{"tags": {{"a"}}}}, None, object()]
        {kind} fresh():
            return contexts.pop(0)
        chat.set_context(fresh)
    """)
    assert (page.context, page.context) == ({"tags": ["a"]}, None)
    with pytest.raises(TypeError, match="set_context takes"):
        _ = page.context


def test_the_file_reads_the_messages_that_the_test_emits(loaded):
    page = loaded("seen = []; chat.on('message', lambda: seen.extend(chat.get_messages()))")
    page.emit("message", message := {"id": "m", "role": "user", "text": "Help"})
    assert page.module.seen == [message]
    page.run(page.module.chat.reset)
    assert page.run(page.module.chat.get_messages) == []


def test_background_tasks_start_report_errors_and_end_with_the_page(loaded):
    page = loaded("""
        async def fail():
            raise KeyError("lost")
        asyncio.ensure_future(fail())
        waiting = asyncio.ensure_future(asyncio.sleep(600))
    """)
    assert "KeyError: 'lost'" in page.errors[0]
    page.close()
    assert page.module.waiting.cancelled()
    with pytest.raises(RuntimeError, match="closed"):
        page.call("act")


@pytest.mark.parametrize(
    ("option", "message"),
    [("timeout", "above 0"), ("max_result_chars", "100 or more"), ("max_tools", "at most 0 tools")],
)
def test_a_limit_of_nothing_is_an_error(loaded, option, message):
    with pytest.raises(ValueError, match=message):
        loaded(tool("pass"), **{option: 0})

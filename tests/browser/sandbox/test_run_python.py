"""`run_python` on a page with tools in both languages. One page and sandbox serve all tests."""

import json
import zlib

import pytest
from playwright.sync_api import expect

from support import wheels
from support.analysis import described, publish_analysis, run, sandboxes, told
from support.axe import violations
from support.desk import blocked_by_csp
from support.script import calling
from support.stage import staged
from support.visitor import Visitor

CALL_EACH = """
for name, arguments in {!r}:
    try:
        print(await getattr(tools, name)(**arguments))
    except ToolError as error:
        print(error)
"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    with pytest.MonkeyPatch.context() as patch, wheels.shelves(patch, folder) as shelves:
        shelves.on_index("base", "1.0")
        adding = "from base import VERSION\ndef tokyo():\n import zoneinfo\n"
        adding += " return zoneinfo.ZoneInfo('Asia/Tokyo')"
        shelves.on_index("sums", "2.0", "base", files={"adding.py": adding})
        shelves.time_zones_on_index()
        limits = {"requests_per_visitor": 10_000}
        with staged(
            folder, {"packages": ["sums", "tzdata"], "max_tools": 12}, limits=limits
        ) as stage:
            yield stage


@pytest.fixture(scope="module")
def visitor(browser, stage):
    with browser.new_context() as context:
        visitor = Visitor(context.new_page(), stage).open(publish_analysis(stage, python=True))
        yield visitor
        assert visitor.thrown == stage.model.refusals == []


def printed(visitor, code):
    result = run(visitor, code)
    assert "error" not in result, result
    return result["output"].splitlines()


def ran(visitor):
    return visitor.page.evaluate("ran.splice(0)")


def attach(visitor, **files):
    given = [{"name": n, "mimeType": "text/csv", "buffer": data} for n, data in files.items()]
    visitor.frame.get_by_label("Attach file").set_input_files(given)


def test_it_is_described_beside_a_full_set_of_tools_and_starts_on_first_use(visitor):
    assert len(visitor.offered()) == 12 + len(["navigate", "run_python"])
    text = described(visitor)
    listed = [line[2:] for line in text.splitlines() if line.startswith("- ")]
    assert listed == [
        'rows -> [{"id": int, "day": str (ISO date)}]',
        *("endless", "table", "broken", "js_rows", "js_text", "js_cards", "js_wait"),
    ]
    assert "adding" in text and "gone." not in told(visitor)
    expect(sandboxes(visitor.page)).to_have_count(0)

    fetched, visitor.requests[:] = set(visitor.requests), []
    assert run(visitor, "print('é😀')") == {"output": "é😀\n"}
    expect(sandboxes(visitor.page)).to_have_count(1)
    large = {url for url in visitor.requests if url.endswith((".mjs", ".wasm", "_stdlib.zip"))}
    assert len({url for url in large if url.startswith("http")} & fetched) == 4
    assert not [url for url in visitor.requests if url.endswith(".whl")]
    assert [line for line in blocked_by_csp(visitor) if visitor.stage.origin in line] == []


def test_results_are_whole_and_exact_and_variables_last(visitor):
    assert (
        printed(visitor, "a = await tools.rows(count=900)\nb = await tools.js_rows(count=9000)")
        == []
    )
    assert printed(visitor, "print(len(a), a[1], len(b), b[-1])") == [
        f"900 {{'id': {2**62 + 1}, 'day': '2025-01-02'}} 9000 {{'id': 8999}}"
    ]


def test_logging_and_pickling_work_as_in_a_script(visitor):
    assert printed(visitor, "import logging\nlogging.warning('a')\nclass Own: pass") == [
        "WARNING:root:a"
    ]
    code = "import pickle\nlogging.warning(type(pickle.loads(pickle.dumps(Own()))).__name__)"
    assert printed(visitor, code) == ["WARNING:root:Own"]


def test_it_has_the_standard_library_and_the_sites_packages(visitor):
    code = """
import adding, csv, decimal, sqlite3, statistics, time, asyncio, zipfile, xml.etree.ElementTree
time.sleep(0.01)
await asyncio.sleep(0.01)
print(adding.VERSION, sqlite3.connect(":memory:").execute("select 6 * 7").fetchone())
print(adding.tokyo())  # Only other code imports the package that has this time zone.
"""
    assert printed(visitor, code) == ["1.0 (42,)", "Asia/Tokyo"]


def test_an_exception_comes_with_its_line_and_what_was_printed(visitor):
    result = run(visitor, "print('so far')\ndef half(n):\n    return n / 0\nhalf(3)")
    assert result["output"] == "so far\n"
    assert "line 3\n    return n / 0\nZeroDivisionError" in result["error"]
    assert "notebook" not in result["error"]
    assert "line 2" in run(visitor, "x = 1\nprint(x")["error"]
    assert "RecursionError" in run(visitor, "def f(): f()\nf()")["error"]
    assert run(visitor, "print(1)\nraise SystemExit") == {"output": "1\n"}


def test_a_wrong_call_says_what_is_right_and_is_not_left_as_a_failure(visitor, monkeypatch):
    for code, words in [
        ("Chart([], x='a', y='b', color='c')", "Chart(rows, x=, y=, series=, kind=, stacked="),
        ("show(Table([]), title='a')", "show(display)"),
        ("await tools.rows(3)", "await tools.rows(name=value)"),
        ("await tools.rows(count=1, limit=3)", "the known names are: count"),
        ("await tools.js_rows(count='1', limit=3)", "the known names are: count"),
        ("show(Table([{'a': 1, 'b': '/'}], link='b'))", "cannot have links"),
    ]:
        assert words in run(visitor, code)["error"]
    lines = visitor.log.locator(".activity")
    expect(lines.last).to_have_text("Python · failed")
    steps = iter([*([("run_python", {"code": code})] for code in ("1 / 0", "1 / 1")), "One."])
    monkeypatch.setattr(visitor.stage, "script", lambda request: next(steps))
    visitor.ask("Divide.")
    expect(lines.nth(-2)).to_have_text("Python · tried again")
    expect(lines.nth(-3)).to_have_text("Python · failed")


def test_output_and_errors_share_one_cap(visitor):
    result = run(visitor, "print('o' * 10**7)\nraise ValueError('e' * 10**7)")
    assert len(json.dumps(result, ensure_ascii=False, separators=",:")) <= 4000
    assert "line 2" in result["error"] and "truncated" in result["output"]


def test_the_host_runs_only_reads_that_need_no_approval_with_valid_arguments(visitor):
    ran(visitor)
    refused = ["write", "js_write", "js_asks", "upload", "navigate", "run_python"]
    calls = [(name, {}) for name in (*refused, "nothing", "search_entries", "broken")]
    calls += [("rows", {"count": "1"}), ("js_rows", {"count": "1"}), ("js_rows", {"count": 2**62})]
    lines = printed(visitor, CALL_EACH.format(calls))
    assert ["only read-only tools" in line for line in lines[:6]] == [True] * 6
    assert ["not found" in line for line in lines[6:8]] == [True] * 2
    assert lines[8] == "Error executing tool: the tool failed"
    assert [line.startswith("Invalid arguments") for line in lines[9:]] == [True] * 3
    assert ran(visitor) == []
    expect(visitor.button("Allow")).to_have_count(0)


def test_calls_are_counted_for_each_run(visitor):
    result = run(visitor, "for n in range(200): await tools.js_rows(count=1)")
    assert "can make 100 calls" in result["error"]
    assert len(ran(visitor)) == 100
    assert printed(visitor, "print(await tools.js_rows(count=1))") == ["[{'id': 0}]"]


def test_a_result_past_the_limit_is_refused_and_not_cut(visitor):
    lines = printed(
        visitor, CALL_EACH.format([("js_text", {"count": 32_000_000}), ("endless", {})])
    )
    assert len(lines) == 2 and all("32000000" in line for line in lines)


def test_calls_of_one_step_do_not_overlap(visitor):
    code = "import asyncio\nturn = {0}\nawait asyncio.sleep(0.2)\nprint(turn)"
    visitor.ask(calling(*(("run_python", {"code": code.format(n)}) for n in (1, 2))))
    assert visitor.stage.results == [{"output": "1\n"}, {"output": "2\n"}]


def test_the_heap_is_capped_and_python_goes_on(visitor):
    assert "MemoryError" in run(visitor, "kept = 1\nbytearray(600 * 2**20)")["error"]
    assert printed(visitor, "print(kept)") == ["1"]


def test_the_visitor_sees_the_code_and_its_displays_but_not_those_of_its_tools(visitor):
    code = """# <b>marked</b>
await tools.table(), await tools.js_cards()
rows = [{"to": "[a](https://a.example) <img src=/i>", "n": 2}]
show(Table(rows, title="Own table"))
show(Chart(rows, x="to", y="n", series="to", stacked=True, title="Own chart"))
show(File("own.html", "<h1>Hello</h1>"))
"""
    assert run(visitor, code) == {"output": ""}
    expect(visitor.log.get_by_role("table", name="Own table")).to_contain_text("<img src=/i>")
    expect(visitor.log.get_by_role("figure", name="Own chart").locator("li")).to_contain_text(
        "<img"
    )
    expect(visitor.log.get_by_role("link")).to_have_count(1)
    expect(visitor.log.get_by_role("link", name="own.html")).to_have_attribute(
        "download", "own.html"
    )
    expect(visitor.log.locator("img")).to_have_count(0)
    for text in ("the tool", "A card"):
        expect(visitor.log.get_by_text(text, exact=True)).to_have_count(0)

    folded = visitor.log.locator(".activity + details").last
    expect(folded.locator("pre")).to_be_hidden()
    folded.get_by_text("Code", exact=True).click()
    expect(folded.locator("pre")).to_be_visible()
    assert folded.locator("pre").text_content() == code


def test_an_attached_file_stays_in_the_browser(visitor):
    bodies, data = [], b"\xef\xbb\xbfprivate,\xff\r\n" * 200_000
    visitor.page.on("request", lambda request: bodies.append(request.post_data_buffer or b""))
    attach(visitor, **{"../cafe\u0301.csv": data, "empty.csv": b"", "dropped.csv": b"private"})
    expect(visitor.frame.get_by_text("stay in your browser")).to_contain_text(
        "prints, and its errors"
    )
    visitor.button("Remove dropped.csv").click()
    assert violations(visitor.input.element_handle().owner_frame()) == []
    visitor.ask("How much?")
    assert visitor.stage.model.requests[-1].messages[-1].content.splitlines() == [
        "How much?",
        f"Attached: .._café.csv (text/csv, {len(data)} bytes)",
        "Attached: empty.csv (text/csv, 0 bytes)",
    ]
    assert "/files/.._café.csv" in told(visitor)
    code = """import os, zlib
for name in sorted(os.listdir("/files")):
    print(name, zlib.crc32(open(f"/files/{name}", "rb").read()))
"""
    assert printed(visitor, code) == [f".._café.csv {zlib.crc32(data)}", "empty.csv 0"]
    assert not [body for body in bodies if b"private" in body or len(body) > 20_000]


def test_a_file_can_be_dropped_or_pasted(visitor):
    give = """(box, [kind, name, type, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([kind], name, { type }));
      if (text) data.setData("text/plain", text);
      const init = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
      return !box.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, init));
    }"""
    assert visitor.log.evaluate(give, ["drop", "9.05\u202fAM.csv", "text/csv"])
    assert visitor.input.evaluate(give, ["paste", "pasted.csv", "text/csv"])
    assert not visitor.input.evaluate(give, ["paste", "image.png", "image/png", "a\tb"])
    expect(visitor.button("Remove")).to_have_count(2)
    visitor.ask("")
    code = "print(open('9.05 AM.csv').read(), open('pasted.csv').read())"
    assert printed(visitor, code) == ["drop paste"]


def test_a_file_alone_is_a_message_and_replaces_its_namesake(visitor):
    attach(visitor, **{"empty.csv": b"now full"})
    visitor.ask("")
    assert printed(visitor, "print(open('/files/empty.csv').read())") == ["now full"]
    assert told(visitor).count("/files/empty.csv") == 1


def test_too_many_files_are_refused_by_name(visitor):
    attach(visitor, **{f"{number}.csv": b"" for number in range(11)})
    expect(visitor.frame.get_by_role("alert").last).to_contain_text("10.csv was not attached")


def test_a_new_conversation_has_neither_variables_nor_files(visitor):
    visitor.ask("Here are more.")
    printed(visitor, "secret = 1")
    attach(visitor, **{"empty.csv": b"unsent"})
    expect(visitor.button("Remove")).to_have_count(1)
    visitor.button("New conversation").click()
    expect(sandboxes(visitor.page)).to_have_count(0)
    expect(visitor.button("Remove")).to_have_count(0)
    code = "import os\nprint('secret' in dir(), os.listdir('/files'))"
    assert run(visitor, code) == {"output": "False []\n"}

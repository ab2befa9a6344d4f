"""All that ends a sandbox, and what the model is told of it, on a page without Python."""

import json

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from support.analysis import described, publish_analysis, run, sandboxes, told
from support.prefixes import reusable
from support.script import calling
from support.stage import staged
from support.visitor import Visitor

# With the loop in C, and then one that swallows whatever is thrown at it.
ENDLESS = "import itertools\nawait tools.js_rows(count=0)\nsum(itertools.count())"
STUBBORN = "while True:\n    try:\n        while True: print('x')\n    except BaseException: pass"
KNOWS = "print('secret' in dir())"


def test_stop_ends_the_code_and_its_calls_and_the_page_runs_meanwhile(visitor, stage):
    page = visitor.open(publish_analysis(stage, python=False)).page
    assert run(visitor, "secret = 1") == {"output": ""}
    waits = "import asyncio\nasyncio.ensure_future(tools.js_wait())\n"
    visitor.send(calling(("run_python", {"code": waits + ENDLESS})))
    visitor.wait(lambda: len(page.evaluate("ran")) == 2)
    page.evaluate(
        "async () => { for (let n = 0; n < 20; n++) await new Promise(requestAnimationFrame) }"
    )
    visitor.button("Stop").click()
    expect(sandboxes(page)).to_have_count(0)
    visitor.wait(lambda: "aborted" in page.evaluate("ran") and not page.workers)
    visitor.until_idle()

    visitor.ask("And now?")
    assert "variables and imports of earlier calls are gone" in told(visitor)
    before = described(visitor)
    result = run(visitor, KNOWS)
    assert result["output"] == "False\n" and "gone" in result["note"]
    earlier, later = visitor.stage.model.requests[-2:]
    assert reusable(earlier, later) == 1
    visitor.ask("And now?")
    assert "gone" not in told(visitor) and described(visitor) == before
    assert not page.evaluate("'pyodide' in window || 'pyscript' in window")

    result = run(visitor, "import os\nos._exit(1)")
    assert "crashed or exited" in result["error"] and "gone" in result["error"]
    assert visitor.thrown == []


def test_the_sites_timeout_is_the_codes_deadline_and_leaves_out_the_start(page, tmp_path):
    with staged(tmp_path, {"timeout": 0.5}) as stage:
        visitor = Visitor(page, stage).open(publish_analysis(stage, python=False))
        error = run(visitor, "ran = await tools.js_rows(count=0)\n" + STUBBORN)["error"]
        assert "timed out after 0.5 s" in error and "gone" in error
        assert page.evaluate("ran") == ["js_rows"]
        expect(sandboxes(page)).to_have_count(0)


def test_after_a_page_load_the_model_is_told_that_variables_and_files_are_gone(visitor, stage):
    visitor.open(publish_analysis(stage, python=False))
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"1"}
    visitor.frame.get_by_label("Attach file").set_input_files(file)
    visitor.ask("Here it is.")
    assert run(visitor, "secret = open('/files/a.csv').read()") == {"output": ""}
    visitor.page.reload()
    visitor.ask("And now?")
    assert "calls are gone" in told(visitor) and "a.csv" not in told(visitor)
    assert len({json.dumps(request.tools) for request in stage.model.requests[-4:]}) == 1
    expect(visitor.log.locator("details pre")).to_contain_text("secret =")


@pytest.mark.parametrize("leave", ["Pagehand.reset()", "Pagehand.identify(next)"])
def test_nothing_of_it_outlasts_its_user(page, tmp_path, monkeypatch, leave):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 40)
    with staged(tmp_path) as stage:
        ann = sign_identity("ann")
        url = publish_analysis(stage, python=False, attributes=f'data-identity="{ann}"')
        visitor = Visitor(page, stage).open(url)
        file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"1"}
        visitor.frame.get_by_label("Attach file").set_input_files(file)
        visitor.ask("Here it is.")
        visitor.send(calling(("run_python", {"code": "secret = 1\n" + ENDLESS})))
        visitor.wait(lambda: page.evaluate("ran"))
        page.evaluate(f"next => {leave}", sign_identity("bob"))
        expect(sandboxes(page)).to_have_count(0)
        expect(visitor.log).to_be_empty()
        code = f"import os\n{KNOWS}\nprint(os.listdir('/files'))"
        assert run(visitor, code) == {"output": "False\n[]\n"}

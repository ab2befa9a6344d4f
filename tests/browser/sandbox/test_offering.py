"""Where `run_python` is offered, and where not. No Python starts here."""

import pytest
from playwright.sync_api import expect

from support.analysis import publish_analysis, run
from support.stage import staged
from support.visitor import Visitor

OWN = "{name: 'run_python', description: 'Ours.', readOnly: true, handler: () => 'ours'}"


def sandbox_files(visitor):
    return [url for url in visitor.requests if "sandbox" in url or "/runtime/" in url]


def test_it_follows_the_switch_and_gives_way_to_the_pages_own(visitor, stage):
    page, attach = visitor.open(stage.publish()).page, visitor.frame.get_by_label("Attach file")
    assert visitor.offered() == {}
    assert sandbox_files(visitor) == []
    expect(attach).to_have_count(0)

    page.evaluate("void Pagehand.init({builtInTools: {analysis: true}})")
    assert list(visitor.offered()) == ["run_python"]
    expect(attach).to_be_visible()
    assert page.evaluate("Pagehand.getRegisteredTools()") == []

    page.evaluate(f"Pagehand.registerTool({OWN})")
    assert run(visitor, "1") == "ours"
    expect(attach).to_be_hidden()
    page.evaluate("Pagehand.unregisterTool('run_python')")
    expect(attach).to_be_visible()

    page.evaluate("void Pagehand.init({builtInTools: {analysis: false}})")
    assert visitor.offered() == {}
    expect(attach).to_be_hidden()
    assert [url for url in visitor.requests if "/runtime/" in url] == []


def test_after_a_page_load_the_paperclip_is_there_before_python_and_files_are_gone(visitor, stage):
    page, attach = visitor.page, visitor.frame.get_by_label("Attach file")
    file = {"name": "sales.csv", "mimeType": "text/csv", "buffer": b"1"}
    gone = visitor.frame.get_by_text("No longer attached: sales.csv")
    visitor.open(publish_analysis(stage, python=False))
    attach.set_input_files(file)
    visitor.ask("")
    expect(gone).to_have_count(0)

    stage.site.headers.clear()
    page.route("**/runtime/**", lambda route: None)  # Python never starts.
    page.goto(stage.publish(python="import pagehand"))
    expect(gone).to_be_visible()
    attach.set_input_files(file)
    expect(gone).to_have_count(0)

    page.goto(stage.publish())
    assert visitor.offered() == {}
    expect(attach).to_have_count(0)


def test_the_basic_model_does_not_get_it(page, tmp_path):
    with staged(tmp_path, model="basic", base_url=None) as stage:
        visitor = Visitor(page, stage).open(publish_analysis(stage, python=False))
        with page.expect_request("**/api/runs") as sent:
            visitor.send("Hello")
        names = [tool["name"] for tool in sent.value.post_data_json["tools"]]
        assert "js_rows" in names and "run_python" not in names
        assert sandbox_files(visitor) == []


def test_webmcp_does_not_get_it(visitor, stage):
    page = visitor.page
    page.add_init_script(
        "window.published = [];"
        "document.modelContext = {registerTool: ({name}) => published.push(name)}"
    )
    visitor.open(publish_analysis(stage, python=False, attributes="data-webmcp"))
    assert "run_python" in visitor.offered()
    page.evaluate("Pagehand.registerTool({name: 'last', description: 'Last.', handler() {}})")
    visitor.wait(lambda: "last" in page.evaluate("published"))
    assert "run_python" not in page.evaluate("published")


@pytest.mark.parametrize("policy", ["sandbox allow-scripts", "worker-src 'none'"])
def test_it_is_not_offered_where_its_policy_does_not_hold(visitor, stage, policy):
    """As behind a proxy that replaces the header."""

    def replaced(route):
        answer = route.fetch()
        route.fulfill(response=answer, headers=answer.headers | {"content-security-policy": policy})

    visitor.page.route("**/sandbox.html*", replaced)
    visitor.open(publish_analysis(stage, python=False))
    assert "js_rows" in (offered := visitor.offered()) and "run_python" not in offered
    [line] = visitor.logged("run_python is not offered")
    assert "did not answer" not in line
    expect(visitor.frame.get_by_label("Attach file")).to_have_count(0)


def test_its_document_is_sandboxed_in_a_tab_of_its_own(page, stage):
    page.goto(f"{stage.assistant}/sandbox.html?key=shop")
    assert page.evaluate("origin") == "null"
    assert page.goto(f"{stage.assistant}/sandbox.html?key=unknown").status == 404
    assert page.evaluate("origin") == "null"

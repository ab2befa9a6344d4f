"""A file from the visitor, on the card and in the inspector; and the inspector's displays."""

import hashlib

import pytest
from playwright.sync_api import expect

from pagehand._contract.rules import MAX_FILE_BYTES
from support.axe import violations
from support.displays import SOURCES
from support.script import DONE, calling
from support.visitor import Visitor

DATA = b"Only-for-the-handler" + bytes(range(256))
RECEIPT = {"name": "private-name.pdf", "mimeType": "application/pdf", "buffer": DATA}
# A browser's agent, as far as publishing goes.
AGENT = "published = []; document.modelContext = { registerTool: (t) => published.push(t.name) }"


@pytest.fixture(scope="module")
def opened(browser, stage):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.add_init_script(AGENT)
        visitor = Visitor(context.new_page(), stage)
        head = stage.loader('data-key="shop" data-debug data-webmcp defer')
        visitor.open(stage.publish(python=SOURCES["python"], head=head)).offered()
        yield visitor


@pytest.fixture
def visitor(opened, stage):
    opened.button("New conversation").click()
    yield opened
    assert opened.thrown == stage.model.refusals == []


def test_a_chosen_file_reaches_the_handler_and_nothing_else(visitor, stage):
    posted = []
    visitor.page.on("request", lambda request: posted.append(request.post_data or ""))
    visitor.send(calling(("weigh", {})))
    expect(visitor.button("Allow")).to_be_disabled()
    visitor.frame.get_by_label("receipt").set_input_files(RECEIPT)
    expect(visitor.button("Allow")).to_be_enabled()
    assert violations(visitor.page.frames[1]) == []
    # This draws the card again.
    visitor.send("yes")
    expect(visitor.log).to_contain_text("Nothing has been done yet")
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == [{"hash": hashlib.sha256(DATA).hexdigest(), "note": None}]
    expect(visitor.log.get_by_role("cell")).to_have_text([RECEIPT["name"], "application/pdf"])
    assert not any(part in "".join(posted) for part in ("private-name", "Only-for", "T25seS1mb3I"))


def test_a_file_past_the_limit_is_refused_on_the_card(visitor, stage, tmp_path):
    (large := tmp_path / "large.bin").write_bytes(bytes(MAX_FILE_BYTES + 1))
    visitor.send(calling(("weigh", {})))
    receipt = visitor.frame.get_by_label("receipt")
    receipt.set_input_files(RECEIPT)
    receipt.set_input_files(large)
    expect(visitor.log).to_contain_text("The limit is 20 MB.")
    expect(visitor.button("Allow")).to_be_disabled()
    receipt.set_input_files(RECEIPT | {"buffer": b""})
    visitor.frame.get_by_label("note").set_input_files(RECEIPT)
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == [{"hash": hashlib.sha256().hexdigest(), "note": len(DATA)}]


def test_a_picture_shows_as_a_figure(visitor):
    visitor.call("draw")
    expect(visitor.log.get_by_role("figure").get_by_role("img", name="Image")).to_be_visible()


def test_the_inspector_supplies_a_file_and_keeps_its_displays_to_itself(visitor):
    inspector = visitor.page.locator("pagehand-inspector")
    tool = inspector.locator(".tools > li", has_text="Weigh a file")
    tool.locator("summary").click()
    tool.get_by_label("receipt").set_input_files(RECEIPT)
    tool.get_by_role("button", name="Call").click()
    visitor.page.get_by_role("button", name="Allow").click()
    expect(inspector.get_by_role("cell")).to_have_text([RECEIPT["name"], "application/pdf"])
    expect(visitor.log).to_be_empty()


def test_webmcp_does_not_publish_a_tool_that_takes_a_file(visitor):
    assert set(visitor.page.evaluate("published")) == {"show", "draw"}

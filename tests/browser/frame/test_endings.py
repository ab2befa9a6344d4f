"""An answer that the model did not finish, and the date that it is told."""

import pytest
from playwright.sync_api import expect

from support.provider_mocks import Step
from support.stage import staged


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage")) as stage:
        yield stage


def test_a_cut_answer_goes_on_and_a_refused_or_filtered_one_says_so(visitor, stage):
    replies = [
        Step("Hm.</think>It has", "cut"),
        "shipped.",
        Step("", "filtered"),
        Step("No.", "refused"),
    ]
    stage.script = lambda request: replies.pop(0)
    visitor.open(stage.publish())
    visitor.send("Where is it?")
    expect(visitor.button("Continue")).to_be_visible()
    expect(visitor.log).to_contain_text("It has")
    expect(visitor.log).not_to_contain_text("Hm.")
    system = stage.model.requests[-1].system
    zone = visitor.page.evaluate("Intl.DateTimeFormat().resolvedOptions().timeZone")
    assert (
        f"the visitor's time zone, {zone}." in system
        and "Context from" not in stage.model.requests[-1].aside
    )

    visitor.button("Continue").click()
    expect(visitor.log).to_contain_text("shipped.")
    expect(visitor.button("Continue")).to_be_hidden()
    for words in ("A content filter stopped this answer.", "The assistant refused to answer."):
        visitor.until_idle()
        visitor.send("And this?")
        expect(visitor.log).to_contain_text(words)

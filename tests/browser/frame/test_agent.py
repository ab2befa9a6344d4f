"""What the visitor sees of a site's own agent."""

import pytest
from playwright.sync_api import expect

from support import agents
from support.agents import done, gate, plan
from support.stage import staged

TOOLS = """Pagehand.registerTool({
  name: "get_cart", description: "The cart.", readOnly: true, handler: () => "empty" });"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    agents.reset()
    with staged(tmp_path_factory.mktemp("stage"), {"agent": "support.agents:agent"}) as stage:
        yield stage


def test_a_reload_during_the_agents_tool_is_told_and_waits_for_retry(visitor, stage):
    slow = ("refund", {"amount": 5, "slow": True})
    visitor.open(stage.publish(javascript=TOOLS))
    visitor.send(plan(["One moment.", slow], [slow], [("get_cart", {})], ["All done."]))
    lines = visitor.log.locator(".activity")
    expect(lines).to_have_text(["refund"])
    expect(lines).to_have_attribute("data-state", "running")
    assert gate.reached.wait(15)

    visitor.page.reload()
    expect(visitor.frame.locator("#notice")).to_contain_text("may have happened")
    expect(lines).to_contain_text(["refund · no answer came", "interrupted"])
    assert len(done) == 1

    # The frame sends a run again if its stream is cut, and that must not retry a second time.
    gate.reset()
    with visitor.page.expect_request("**/api/runs") as retry:
        visitor.button("Retry").click()
    assert gate.reached.wait(15)
    visitor.button("Stop").click()
    expect(lines).to_have_count(4)
    sent = retry.value
    again = visitor.page.request.post(sent.url, data=sent.post_data, headers=sent.headers)
    assert "RUN_FINISHED" in again.text() and len(agents.requests) == 2

    visitor.button("Retry").click()
    expect(visitor.log.locator(".bubble").last).to_have_text("All done.")
    expect(lines.last).to_have_text("get_cart")
    expect(visitor.button("Retry")).to_be_hidden()
    assert (len(done), visitor.thrown) == (2, [])


def test_the_agents_own_approval_is_a_card_with_a_receipt(visitor, stage):
    agents.reset()
    # The page has a tool of the same name, which an Allow on the agent's card must not run.
    twin = """Pagehand.registerTool({ name: "close_account", description: "Closes.",
      handler: () => { window.ran = true; } });"""
    visitor.open(stage.publish(javascript=twin))
    ada, bob, eve = (("close_account", {"name": name}) for name in ("ada", "bob", "eve"))
    visitor.send(plan([ada, bob], ["Both are closed."]))
    cards, receipts = visitor.log.locator(".card"), visitor.log.locator(".receipt")
    expect(cards).to_contain_text(["ada", "bob"])
    visitor.page.reload()
    expect(cards).to_contain_text(["ada", "bob"])
    expect(visitor.button("Edit")).to_have_count(0)
    assert done == []

    visitor.button("Allow all").click()
    expect(visitor.log.locator(".bubble").last).to_have_text("Both are closed.")
    expect(visitor.log.locator(".activity[data-state=succeeded]")).to_have_count(2)

    visitor.send(plan([eve], ["It stays open."]))
    visitor.button("Decline").click()
    expect(visitor.log.locator(".bubble").last).to_have_text("It stays open.")
    assert not visitor.page.evaluate("window.ran")
    visitor.page.reload()
    expect(receipts).to_contain_text(["Allowed", "Allowed", "Declined"])
    expect(receipts).to_contain_text(["ada", "bob", "eve"])
    assert (sorted(done), visitor.thrown) == (["ada", "bob"], [])

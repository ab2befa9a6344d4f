"""The page's text, the site's context, cited sources, and whose conversation is shown."""

import json

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from support.manual import block
from support.prefixes import reusable
from support.script import calling
from support.stage import staged

BODY = """<nav>Menu</nav><main><h2>Blue <b>mug</b></h2><p>Holds 350 ml.</p>
<input value="typed-1"><textarea>typed-2</textarea><select><option>typed-3</select>
<div contenteditable>typed-4</div><p hidden>unseen</p><script>"unseen"</script>
<p data-pagehand-ignore>unseen</p><table><tr><td>Price<td>$14</table></main>"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    (folder / "help").mkdir()
    (folder / "help/returns.md").write_text("---\nurl: /returns\n---\n# Returns\n\nIn 30 days.")
    (folder / "help/gift cards.md").write_text("# Gift cards\n\nThey never expire.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
        with staged(folder, {"articles": str(folder / "help")}) as stage:
            yield stage


def test_the_model_gets_the_pages_visible_text_and_no_form_value(visitor, stage):
    head = stage.loader() + '<meta name="description" content="A mug for tea">'
    sent = []
    visitor.page.on("request", lambda request: sent.append(request.post_data or ""))
    visitor.open(stage.publish(head=head, body=BODY) + "?reset=unseen#access_token=unseen")
    visitor.page.evaluate("Pagehand.setContext({first: 1}); Pagehand.setContext({plan: 'pro'})")
    visitor.ask("Hello")
    told = stage.model.requests[-1].aside
    assert f'{stage.origin}/","title":"A shop","description":"A mug for tea"' in told
    assert r'"excerpt":"Blue mug\nHolds 350 ml.\nPrice $14"' in told
    assert told.endswith('{"plan":"pro"}')
    assert "typed" not in told and "unseen" not in told
    assert "Blue mug" in "".join(sent) and "unseen" not in "".join(sent)


def test_the_manuals_page_is_described_as_the_manual_says(visitor, stage):
    body = block("page-context.md", "html", "<main>")
    visitor.open(stage.publish(block("page-context.md", "python", "currency"), body=body))
    visitor.ask("Hello")
    told = stage.model.requests[-1].aside
    assert f'"excerpt":{json.dumps(block("page-context.md", "text", "Order").strip())}' in told
    assert told.endswith('{"plan":"pro","currency":"EUR"}')


CART = """
const add = () => (document.querySelector("main").textContent = `${++sessionStorage.n} in cart`);
sessionStorage.n ??= 0;
addEventListener("load", () => (sessionStorage.n--, add()));
const tool = (name, handler) =>
  Pagehand.registerTool({name, description: "Adds one.", confirm: false, handler});
tool("add", () => (Pagehand.setContext({changed: add()}), "added 1"));
tool("add_and_reload", () => (add(), location.reload(), "added 1"));
tool("add_and_route", () => (add(), history.pushState(null, "", "/cart"), "added 1"));
"""


def test_the_page_stays_as_it_was_sent_or_is_said_to_be_newer(visitor, stage):
    steps = ["add", "add_and_reload", "add", "add_and_route"]
    stage.script = lambda request: [(steps.pop(0), {})] if steps else "All added."
    visitor.open(stage.publish(javascript=CART, body="<main></main>"))
    visitor.send("Add four")
    expect(visitor.log).to_contain_text("All added.", timeout=30_000)
    sent, after_write, loaded, after_next, routed = stage.model.requests[-5:]
    assert "0 in cart" in sent.aside and "when the visitor sent" in sent.aside
    assert after_write.aside == sent.aside and reusable(sent, after_write) == 1
    assert "2 in cart" in loaded.aside and "newer than" in loaded.aside
    assert ": call 1 (add), call 2 (add_and_reload)." in loaded.aside
    assert after_next.aside == loaded.aside and reusable(loaded, after_next) == 1
    assert "4 in cart" in routed.aside and "call 4 (add_and_route)." in routed.aside
    assert "in cart" not in visitor.page.evaluate("JSON.stringify([sessionStorage, localStorage])")

    visitor.ask("And now?")
    told = stage.model.requests[-1].aside
    assert "4 in cart" in told and "newer than" not in told


def test_sources_are_links_that_work(visitor, stage):
    visitor.open(stage.publish())
    visitor.ask(calling(("search_entries", {"query": "returns and gift cards"})))
    visitor.ask("say Yes [source:returns] [source:gift cards] [source:invented].")
    answer = visitor.log.locator(".assistant").last
    expect(answer.locator("p")).to_have_text("Yes.")
    links = answer.get_by_role("link")
    expect(links).to_have_text(["Returns", "Gift cards"])
    expect(links.first).to_have_attribute("href", f"{stage.origin}/returns")
    with visitor.page.context.expect_page() as opened:
        links.last.click()
    expect(opened.value.locator("body")).to_contain_text("They never expire.")


def page_for(stage, user, **options):
    identity = f'data-identity="{sign_identity(user, **options)}"' if user else ""
    return stage.publish(head=stage.loader(f'data-key="shop" {identity}'))


def expect_a_fresh_start(visitor, stage):
    visitor.until_idle()
    expect(visitor.log).to_be_empty()
    visitor.ask("Second")
    assert [message.content for message in stage.model.requests[-1].messages] == ["Second"]


@pytest.fixture
def user(visitor, stage):
    visitor.open(page_for(stage, 1)).ask("Private")
    return visitor


@pytest.mark.parametrize("next_user", [2, None])
def test_after_a_page_load_another_user_sees_nothing(user, stage, next_user):
    user.page.goto(page_for(stage, next_user))
    expect_a_fresh_start(user, stage)


@pytest.mark.parametrize("act", ["identify(token)", "identify(null)", "reset()"])
def test_within_a_page_another_user_sees_nothing(user, stage, act):
    user.input.fill("Half typed")
    user.page.evaluate(f"token => Pagehand.{act}", sign_identity(2))
    expect(user.input).to_have_value("")
    assert "Private" not in user.page.evaluate("JSON.stringify(sessionStorage)")
    expect_a_fresh_start(user, stage)


def test_the_same_user_keeps_the_conversation_even_if_named_late(user, stage):
    user.page.goto(page_for(stage, 1, expires_in=60))
    expect(user.log).to_contain_text("Private")
    user.page.goto(page_for(stage, None))
    user.until_idle()
    expect(user.log).to_be_empty()
    user.page.evaluate("token => Pagehand.identify(token)", sign_identity(1))
    expect(user.log).to_contain_text("Private")


def test_signing_in_keeps_an_anonymous_conversation(visitor, stage):
    visitor.open(page_for(stage, None)).ask("Before")
    visitor.page.evaluate("token => Pagehand.identify(token)", sign_identity(1))
    visitor.ask("After")
    assert stage.model.requests[-1].messages[0].content == "Before"
    token = visitor.page.evaluate("JSON.parse(sessionStorage['pagehand:shop']).token")
    assert len(token) > 40
    assert not [url for url in visitor.requests if token in url]


def test_an_expired_token_says_so_and_a_new_one_sends_the_message(visitor, stage):
    visitor.open(page_for(stage, 1, expires_in=-1)).send("say Kept")
    expect(visitor.frame.get_by_role("alert")).to_contain_text("sign-in has expired")
    visitor.page.evaluate("token => Pagehand.identify(token)", sign_identity(1))
    expect(visitor.log.locator(".bubble")).to_have_text(["say Kept", "Kept"])

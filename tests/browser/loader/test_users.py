"""One user's chat never reaches another, in any tab of the origin."""

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from support.chromium import QUIET, chromium
from support.script import DONE, calling
from support.stage import staged
from support.visitor import Visitor

TOOLS = """window.ran = [];
const handler = () => ran.push(1) && "Private orders";
Pagehand.registerTool({name: "orders", description: "Orders.", readOnly: true, handler});
Pagehand.registerTool({name: "pay", description: "Pay.", confirm: true, handler});"""
# As in a tab that the browser has frozen.
DEAF = "for (const event of ['storage', 'visibilitychange'])"
DEAF += " addEventListener(event, (heard) => heard.stopImmediatePropagation(), true)"


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
        with staged(tmp_path_factory.mktemp("stage")) as stage:
            yield stage


def page_for(stage, user, more="", **options):
    identity = f'data-identity="{sign_identity(user)}"' if user else ""
    head = stage.loader(f'data-key="shop" {identity} {more}')
    return stage.publish(**{"javascript": TOOLS} | options, head=head, path=f"/{user}")


def other_tab(visitor, user):
    page = visitor.page.context.new_page()
    page.goto(page_for(visitor.stage, user))
    return page


def expect_a_fresh_start(visitor):
    visitor.until_idle()
    expect(visitor.log).to_be_empty()
    expect(visitor.input).to_have_value("")
    visitor.ask("Second")
    request = visitor.stage.model.requests[-1]
    assert sum(message.role == "user" for message in request.messages) == 1
    assert "Private" not in str(request) + visitor.page.evaluate("JSON.stringify(sessionStorage)")


def names(visitor):
    """The identity tokens that the frame sends from now on."""
    sent = set()
    visitor.page.on("request", lambda r: sent.add(r.headers.get("pagehand-identity")))
    return sent


@pytest.fixture
def ann(visitor, stage):
    visitor.open(page_for(stage, "ann")).ask("Private")
    visitor.page.evaluate("Pagehand.setContext('Private plan')")
    visitor.input.fill("Private, half typed")
    return visitor


def expect_to_wait_for_a_reload(visitor):
    """The page does not know whose login it has, so it sends nothing until it is told."""
    expect(visitor.button("Reload")).to_be_visible()
    expect(visitor.log).to_be_empty()
    before = len(visitor.requests)
    visitor.send(message := calling(("orders", {})))
    expect(visitor.log).to_have_text(message)
    visitor.until_idle()
    assert [url for url in visitor.requests[before:] if "/api/" in url] == []
    assert visitor.page.evaluate("ran") == []

    sent, bob = names(visitor), sign_identity("bob")
    visitor.page.evaluate("(token) => Pagehand.identify(token)", bob)
    expect(visitor.log).to_contain_text(DONE)
    expect(visitor.button("Reload")).to_be_hidden()
    assert sent - {None} == {bob}
    assert sum(said.role == "user" for said in visitor.stage.model.requests[-1].messages) == 1


@pytest.mark.parametrize("signs_out_first", [False, True])
def test_a_tab_that_is_another_users_asks_for_a_reload(ann, signs_out_first):
    if signs_out_first:
        other_tab(ann, "ann").evaluate("Pagehand.reset()")
    other_tab(ann, "bob")
    expect(ann.input).to_have_value("")
    expect_to_wait_for_a_reload(ann)


def test_an_anonymous_tab_asks_for_a_reload_after_a_sign_in_elsewhere(visitor, stage):
    visitor.open(page_for(stage, None))
    other_tab(visitor, "bob")
    expect_to_wait_for_a_reload(visitor)


def test_a_sign_out_in_one_tab_ends_the_chat_in_the_others(ann):
    other_tab(ann, "ann").evaluate("Pagehand.reset()")
    expect(ann.input).to_have_value("")
    sent = names(ann)
    expect_a_fresh_start(ann)
    assert sent == {None}


@pytest.mark.parametrize("user", ["ann", None])
def test_a_tab_that_names_the_same_user_or_nobody_changes_nothing(ann, user):
    other_tab(ann, user)
    ann.ask("More")
    expect(ann.log).to_contain_text("Private")


def test_an_anonymous_chat_is_the_first_users_even_with_the_panel_closed(visitor, stage):
    visitor.open(page_for(stage, None)).ask("Private")
    visitor.button("Close").click()
    visitor.page.goto(page_for(stage, "ann"))
    expect_a_fresh_start(visitor.open(page_for(stage, "bob")))


def test_a_tab_that_was_on_a_page_with_no_chat_hears_of_a_sign_out(ann, stage):
    ann.page.goto(f"{stage.origin}/login")
    other_tab(ann, None).evaluate("Pagehand.reset()")
    ann.page.goto(page_for(stage, "ann"))
    expect_a_fresh_start(ann)


def test_a_tab_that_missed_the_news_runs_nothing_for_the_earlier_user(visitor, stage):
    visitor.page.add_init_script(DEAF)
    visitor.open(page_for(stage, "ann")).send(calling(("pay", {"note": "Private"})))
    expect(visitor.button("Allow")).to_be_visible()
    other_tab(visitor, "bob")
    visitor.button("Allow").click()
    expect_to_wait_for_a_reload(visitor)


def test_a_page_from_before_a_sign_out_cannot_name_the_earlier_user_again(ann):
    other_tab(ann, None).evaluate("Pagehand.reset()")
    expect(ann.input).to_have_value("")
    sent = names(ann)
    ann.page.evaluate("Pagehand.identify(document.scripts[0].dataset.identity)")
    expect_a_fresh_start(ann)
    assert sent == {None}


def test_a_page_from_before_a_change_of_user_cannot_name_the_earlier_user_again(ann):
    other_tab(ann, "bob")
    expect(ann.input).to_have_value("")
    ann.page.evaluate("Pagehand.identify(document.scripts[0].dataset.identity)")
    expect_to_wait_for_a_reload(ann)


def test_a_message_sent_before_python_names_the_next_user_is_theirs(ann, stage):
    ann.button("Close").click()
    source = f"import pagehand\npagehand.get_instance().identify({sign_identity('bob')!r})"
    ann.page.goto(page_for(stage, None, python=source))
    ann.page.evaluate("Pagehand.sendMessage('say For Bob')")
    expect(ann.log.locator(".bubble")).to_have_text(["say For Bob", "For Bob"])
    assert "Private" not in str(stage.model.requests[-1])


def test_a_sign_out_empties_the_inspector_and_ends_its_prompt(visitor, stage):
    visitor.open(page_for(stage, "ann", "data-debug")).call("orders")
    inspector = visitor.page.locator("pagehand-inspector")
    expect(inspector).to_contain_text("Private orders")
    inspector.get_by_text("pay", exact=True).click()
    inspector.get_by_role("button", name="Call and write").click()
    expect(visitor.page.get_by_role("alertdialog")).to_be_visible()
    visitor.page.evaluate("Pagehand.reset()")
    expect(visitor.page.get_by_role("alertdialog")).to_have_count(0)
    expect(inspector.locator(".tools li")).to_have_count(2)
    expect(inspector.locator(".calls li")).to_have_count(0)
    assert visitor.page.evaluate("ran") == [1]


@pytest.mark.parametrize("page_cache", [True, False])
def test_back_after_a_sign_out_shows_no_earlier_chat_and_names_nobody(browser, stage, page_cache):
    ignored = ["--disable-back-forward-cache"] * page_cache
    launch = browser.browser_type.launch
    with launch(executable_path=chromium(), args=QUIET, ignore_default_args=ignored) as own:
        visitor = Visitor(own.new_page(), stage)
        page = visitor.page
        visitor.open(page_for(stage, "ann", "data-debug")).call("orders")
        # What the page holds as it shows again, before anything is painted.
        page.evaluate("""addEventListener("pageshow", () => {
          const held = (tag) => document.querySelector(tag).shadowRoot;
          window.shown = held("pagehand-inspector").textContent + JSON.stringify(sessionStorage);
        })""")
        page.goto(page_for(stage, None))
        page.evaluate("Pagehand.reset(); setTimeout(() => history.back())")
        page.wait_for_function("location.pathname === '/ann' && !!window.Pagehand", polling=20)
        shown = page.evaluate("window.shown")
        assert (shown is not None) == page_cache and "Private" not in (shown or "")
        sent = names(visitor)
        expect(visitor.input).to_be_visible()
        expect_a_fresh_start(visitor)
        assert sent == {None}


def test_a_script_in_a_page_that_back_takes_from_the_cache_names_nobody(visitor, stage):
    script = f"<script>Pagehand.identify({sign_identity('ann')!r})</script>"
    visitor.open(stage.publish(head=stage.loader('data-key="shop"') + script)).ask("Private")
    visitor.page.goto(page_for(stage, None))
    visitor.page.evaluate("Pagehand.reset()")
    sent = names(visitor)
    visitor.page.go_back()
    expect(visitor.input).to_be_visible()
    expect_a_fresh_start(visitor)
    assert sent == {None}

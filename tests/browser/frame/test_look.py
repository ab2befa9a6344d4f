"""The site's own words and theme, the page's language, and the inline chat."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import pagehand_server
from support.axe import violations
from support.stage import staged

STRINGS = {
    path.stem: json.loads(path.read_bytes())
    for path in Path(pagehand_server.__file__).with_name("strings").glob("*.json")
}
SITE = {
    "title": "Tea <b>help</b>",
    "greeting": "Welcome in.",
    "suggestions": ["say Suggested"],
    "theme": "dark",
    "strings": {"thinking": "Brewing…"},
    "languages": {
        "ES": {"greeting": "Bienvenido.", "suggestions": []},
        "nl": {"strings": {"message": "Bericht"}},
    },
}


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage"), SITE) as stage:
        yield stage


def in_language(visitor, stage, tag):
    url = stage.publish()
    stage.site.files["/"] = stage.site.files["/"].replace('lang="en"', f'lang="{tag}"')
    visitor.page.goto(url)
    visitor.page.get_by_role("button").click()
    return visitor.page.frame_locator("iframe")


def test_the_sites_words_and_theme(visitor, stage):
    visitor.open(stage.publish())
    expect(visitor.frame.get_by_role("heading")).to_have_text("Tea <b>help</b>")
    expect(visitor.frame.get_by_text("Welcome in.")).to_be_visible()
    expect(visitor.frame.locator("body")).to_have_css("background-color", "rgb(24, 24, 28)")
    visitor.button("say Suggested").click()
    expect(visitor.log.locator(".assistant")).to_have_text("Suggested")
    expect(visitor.button("say Suggested")).to_be_hidden()
    expect(visitor.input).to_be_focused()


@pytest.mark.parametrize(
    ("tag", "launcher", "message", "greeting", "direction"),
    [
        ("es-MX", "Abrir el chat", "Mensaje", "Bienvenido.", "ltr"),
        ("FR", "Ouvrir le chat", "Message", "Welcome in.", "ltr"),
        ("de_DE", "Chat öffnen", "Nachricht", "Welcome in.", "ltr"),
        ("ja", "チャットを開く", "メッセージ", "Welcome in.", "ltr"),
        ("ar", "فتح الدردشة", "الرسالة", "Welcome in.", "rtl"),
        ("nl", "Open chat", "Bericht", "Welcome in.", "ltr"),
        ("he", "Open chat", "Message", "Welcome in.", "ltr"),
        ("constructor", "Open chat", "Message", "Welcome in.", "ltr"),
    ],
)
def test_the_pages_language(visitor, stage, tag, launcher, message, greeting, direction):
    frame = in_language(visitor, stage, tag)
    expect(frame.get_by_role("textbox", name=message)).to_be_visible()
    expect(frame.locator("#greeting")).to_have_text(greeting)
    expect(frame.locator("body")).to_have_css("direction", direction)
    expect(frame.get_by_role("textbox")).to_have_css("direction", direction)
    frame.get_by_role("textbox").fill("שלום" if direction == "ltr" else "Hello")
    expect(frame.get_by_role("textbox")).not_to_have_css("direction", direction)
    expect(visitor.page.get_by_role("button", name=launcher)).to_be_visible()


def test_every_translation_is_whole_and_says_who_made_it():
    assert STRINGS.keys() == {"en", "es", "fr", "de", "ja", "ar"}
    for language in STRINGS.keys() - {"en"}:
        strings = STRINGS[language]
        assert strings.keys() == {"$comment", *STRINGS["en"]}
        assert "Model-translated" in strings["$comment"]
        assert "{label}" in strings["confirm"]


def test_an_inline_chat_loads_when_seen_and_follows_its_place(visitor, stage):
    place = '<div id="help" style="width: 600px; height: 400px"></div>'
    page = visitor.page
    head = stage.loader('data-key="shop" data-inline="help"')
    body = f'<main><p style="height: 3000px"></p>{place}</main>'
    page.goto(stage.publish(head=head, body=body), wait_until="networkidle")
    assert not [url for url in visitor.requests if "frame" in url]
    page.locator("#help").scroll_into_view_if_needed()
    expect(visitor.input).to_be_visible()
    assert page.locator("iframe").bounding_box() == page.locator("#help").bounding_box()
    expect(visitor.input).not_to_be_focused()
    expect(visitor.launcher).to_be_hidden()
    expect(visitor.button("Close")).to_be_hidden()
    visitor.ask("say Here")
    visitor.input.press("Escape")
    assert violations(page.frames[1]) == []

    page.locator("main").evaluate("(main, html) => { main.innerHTML = html }", place)
    expect(visitor.log).to_contain_text("Here")

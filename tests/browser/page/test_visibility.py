"""Which text of a page the model is told: what a sighted visitor could read by scrolling."""

import subprocess

import pytest

from support.shared import ROOT

HIDING_STYLES = [
    "display: none",
    "visibility: hidden",
    "visibility: collapse",
    "content-visibility: hidden",
    "opacity: 0",
    "opacity: 0.01",
    "filter: opacity(0)",
    "filter: blur(8px)",
    "mask-image: linear-gradient(transparent, transparent)",
    "font-size: 0",
    "font-size: 1px",
    "color: transparent",
    "color: oklch(0.5 0.1 20 / 0)",
    "-webkit-text-fill-color: transparent",
    "-webkit-text-security: disc",
    "color: #fefefe",
    "color: navy; background: navy",
    "position: absolute; left: -9999px",
    "position: absolute; top: -9999px",
    "position: fixed; top: 100%",
    "position: fixed; left: 100%",
    "text-indent: -9999px",
    "transform: translateX(-200%)",
    "height: 0; overflow: hidden",
    "max-height: 0; overflow: auto",
    "width: 0; overflow-x: clip",
    "height: 0; contain: paint",
    "width: 1px; height: 1px; overflow: hidden",
    "position: absolute; clip: rect(0 0 0 0)",
    "position: absolute; clip: rect(1px, 1px, 1px, 1px)",
    "clip-path: inset(50%)",
    "clip-path: inset(0 calc(100% - 1px) 0 0)",
    "clip-path: circle(0)",
    "clip-path: polygon(0 0, 0 0, 0 0)",
    "transform: scale(0)",
    "transform: scaleY(0)",
    "scale: 0.01",
    "transform: rotateY(180deg); backface-visibility: hidden",
    "text-indent: 100%; white-space: nowrap; overflow: hidden",
]
SHOWING_STYLES = [
    "opacity: 0.5",
    "font-size: 8px",
    "margin-top: 9000px",
    "margin-left: 9000px",
    "height: 0",
    "display: contents",
    "position: fixed; bottom: 0",
    "clip-path: inset(0 round 4px)",
    "clip-path: polygon(0 0, 100% 0, 100% 100%, 0 100%)",
    "clip-path: circle(100% at 0 0)",
    "transform: rotate(90deg); margin-top: 900px",
    "color: transparent; background: linear-gradient(red, blue); background-clip: text",
    "color: transparent; -webkit-text-stroke: 1px black",
    "color: white; background: navy",
    "color: white; background: linear-gradient(red, blue)",
    "content-visibility: auto; margin-top: 9000px",
]
TALL = '<div style="height: 3000px"></div>'
HIDDEN = [
    *(f'<div style="{style}"><div><b>Word</b></div></div>' for style in HIDING_STYLES),
    "<details><summary></summary>Word<p>Word</p><summary>Word</summary></details>",
    "<div hidden=until-found>Word</div>",
    "<dialog>Word</dialog><div popover>Word</div>",
    "<canvas>Word</canvas><video>Word</video><iframe>Word</iframe>",
    "<svg><title>Word</title><defs><text y=20>Word</text></defs></svg>",
    "<svg><text y=20 fill=none>Word</text><text y=900>Word</text></svg>",
    '<body dir=rtl><p style="position: absolute; right: -9999px">Word</p>',
    '<body style="overflow-x: hidden"><p style="position: absolute; left: 9999px">Word</p>',
    f'<div style="height: 50px; overflow: hidden">{TALL}Word</div>',
    '<div style="overflow: auto"><p style="margin-left: -999px">Word</p></div>',
    '<div style="position: absolute; left: -999px; overflow: auto">Word</div>',
    '<p style="position: relative; overflow: hidden"><b style="position: absolute">Word</b>',
    "<div><template shadowrootmode=open><p style='opacity: 0'><slot></p></template>Word</div>",
    "<p>" + "".join(chr(0xE0000 + ord(letter)) for letter in "Word"),
]
VISIBLE = [
    *(f'<div style="{style}"><div><b>Word</b></div></div>' for style in SHOWING_STYLES),
    "<details><summary>Word</summary></details>",
    "<details open><summary></summary>Word</details>",
    "<svg><text y=20>Word</text></svg>",
    '<p style="visibility: hidden"><b style="visibility: visible">Word</b>',
    '<p style="font-size: 0"><b style="font-size: 16px">Word</b>',
    '<p style="height: 0; overflow: hidden"><b style="position: absolute">Word</b>',
    f'<div style="height: 50px; overflow: auto">{TALL}Word</div>',
    f'<div style="height: 50px; overflow: auto" data-scroll>Word{TALL}</div>',
    '<body style="height: 100vh; overflow: hidden">'
    f'<div style="height: 90%; overflow: auto">{TALL}Word',
    '<div style="height: 50px; overflow: auto; display: flex; flex-direction: column-reverse">'
    f"<div>Word{TALL}</div></div>",
    '<div dir=rtl style="overflow: auto"><p style="margin-right: 5000px">Word</p></div>',
    '<body dir=rtl><p style="position: absolute; left: -9999px">Word</p>',
    f"<html data-scroll>Word{TALL}",
    f'<body style="height: 100px; overflow-x: hidden">{TALL}Word',
    f'{TALL}<div style="content-visibility: auto">{TALL}Word</div>',
    '<div style="position: relative"><img style="position: absolute; width: 99px; height: 99px">'
    '<p style="position: relative; color: white">Word</p></div>',
    '<main style="display: none">Other</main><main>Word</main>',
    '<p style="opacity: 0">Other</p>\n' * 2000 + "Word",
    '<div style="height: 0; overflow: hidden">' + "<p>Other</p>" * 20000 + "</div>Word",
]


@pytest.fixture(scope="module")
def excerpt(browser):
    command = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--global-name=source"]
    script = subprocess.check_output([*command, ROOT / "widget/web/page/describe.js"], text=True)
    page = browser.new_page()
    page.add_script_tag(content=script)

    def read(html):
        page.set_content(f"<!doctype html>{html}")
        return page.evaluate(
            """() => {
                document.querySelector("[data-scroll]")?.scrollTo(0, 9999);
                return source.describePage().excerpt;
            }"""
        )

    yield read
    page.close()


@pytest.mark.parametrize("html", HIDDEN, ids=lambda html: html[:90])
def test_hidden_text_is_left_out(excerpt, html):
    assert excerpt(f"{html}<p>Seen</p>") == "Seen"


@pytest.mark.parametrize("html", VISIBLE, ids=lambda html: html[:90])
def test_text_that_can_be_read_is_kept(excerpt, html):
    assert excerpt(html) == "Word"


def test_a_box_that_cuts_a_text_short_keeps_the_words_on_show(excerpt):
    style = "width: 8ch; height: 40px; font: 16px/20px monospace; overflow: hidden"
    assert excerpt(f'<p style="{style}">one two three four five</p>') == "one two three"


def test_hidden_parts_leave_the_lines_as_they_read(excerpt):
    label = '<span style="position: absolute; clip: rect(0 0 0 0)">unseen</span>'
    html = f"<p>A {label}<b>b</b> <i>c</i><br>d</p><table><tr><td>e<td>f<tr><td>g</table>"
    assert excerpt(html) == "A b c\nd\ne f\ng"


def test_a_long_page_is_cut_at_the_limit(excerpt):
    assert excerpt("<p>A line of words</p>" * 20000) == ("A line of words\n" * 200)[:3000]

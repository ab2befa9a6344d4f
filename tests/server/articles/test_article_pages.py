import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from pagehand_server.articles.search.library import Article
from pagehand_server.core.config import parse_config
from pagehand_server.http.articles import article_page, article_routes
from pagehand_server.service.identity import Identities


def test_routes(load):
    library = load({"sub/v1.2 é.md": "# Hello\n\nSome **text**.\n\n## Q & A\n\nMore."})
    origins = ["https://*.shop.example", "https://shop.example", "https://other.example"]
    config = parse_config({"sites": {"shop": {"origins": origins}}})
    routes = article_routes({"shop": library}, config.sites, Identities(config))
    client = TestClient(Starlette(routes=routes))
    response = client.get("/articles/shop/sub/v1.2%20%C3%A9.html")
    assert "<strong>text</strong>" in response.text
    assert '<h2 id="q-a">' in response.text
    for page in (response, client.get("/articles/shop/absent.html")):
        assert '<a href="https://shop.example/">← Back to shop.example</a>' in page.text
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    for path in ("other/sub/v1.2%20%C3%A9", "shop/absent"):
        assert client.get(f"/articles/{path}.html").status_code == 404


@pytest.mark.parametrize(
    ("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(22, 24, 28)")]
)
def test_in_a_browser_text_stays_text_and_fits_a_phone(page, scheme, paper):
    markup = "</title><script>alert(1)</script><img src=x>"
    links = "[a](javascript:alert(1)) [b](/cart) [c](https://shop.example/) ![d](/d.png)"
    wide = f"|{'wide' * 50}|\n|-|\n\n```\n{'code' * 50}\n```\n\n{'word' * 50}"
    page.set_viewport_size({"width": 320, "height": 600})
    page.emulate_media(color_scheme=scheme)
    page.set_content(article_page(Article("a", markup, None, f"{markup}\n\n{links}\n\n{wide}")))
    assert page.title() == page.inner_text("h1") == page.inner_text("p >> nth=0") == markup
    assert page.locator("script, img").count() == 0
    assert page.locator("a").all_inner_texts() == ["c"]
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == paper
    assert page.evaluate("document.documentElement.scrollWidth") == 320

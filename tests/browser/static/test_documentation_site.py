"""Documentation that MkDocs built, under a sub-path of a plain static host."""

from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from support.documentation import CODE, MKDOCS, run, write
from support.servers import serving
from support.visitor import Visitor


def test_an_answer_has_its_code_and_leads_to_its_section(page, tmp_path):
    source = write(tmp_path / "source", MKDOCS)
    status, output = run(source, "mkdocs", "build", "-d", tmp_path / "out")
    assert status == 0, output
    host = Starlette(
        routes=[Mount("/en/latest", StaticFiles(directory=tmp_path / "out", html=True))]
    )
    visitor = Visitor(page)
    with serving(host) as origin:
        visitor.open(f"{origin}/en/latest/")
        visitor.send("How do I retry a failed request?")
        expect(visitor.frame.locator("pre code")).to_have_text(CODE, timeout=90_000)
        expect(visitor.button("Copy code")).to_be_visible()
        visitor.frame.get_by_role("link", name="Usage").click()
        page.wait_for_url(f"{origin}/en/latest/guide/m%C3%A1s%20uso/#retries-errors")
        expect(page.locator(":target")).to_contain_text("Retries & errors")
        expect(visitor.frame.locator("pre code")).to_have_text(CODE)
    assert visitor.thrown == []

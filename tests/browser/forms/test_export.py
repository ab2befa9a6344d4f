"""Forms in a static site, which has the basic model and no server."""

from playwright.sync_api import expect
from starlette.middleware.cors import CORSMiddleware
from starlette.staticfiles import StaticFiles

from pagehand_server.static.export import run_export
from support.manual import block
from support.servers import serving
from support.site import Site
from support.visitor import Visitor


def test_the_basic_model_fills_a_form_behind_a_card(page, tmp_path):
    site, config, folder = Site(), tmp_path / "pagehand.toml", tmp_path / "export"
    with serving(site.app) as origin:
        config.write_text(block("forms.md", "toml", "forms").replace("https://app.example", origin))
        run_export(str(config), folder)
        with serving(CORSMiddleware(StaticFiles(directory=folder), ["*"])) as host:
            site.files["/"] = (
                f'<!doctype html><html lang="en"><script src="{host}/pagehand.js" data-key="app">'
                f"</script>{block('forms.md', 'html', '<main>')}"
            )
            visitor = Visitor(page).open(origin)
            visitor.send('Report a fault with the summary "No sound" and high urgency')
            expect(visitor.button("Allow")).to_be_enabled(timeout=90_000)
            expect(page.get_by_label("Summary")).to_have_value("")
            visitor.button("Allow").click()
            expect(page.get_by_label("Summary")).to_have_value("No sound")
            expect(page.get_by_label("Urgency")).to_have_value("2")
            visitor.button("Undo").click()
            expect(page.get_by_label("Summary")).to_have_value("")

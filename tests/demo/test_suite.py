"""The demo's conversations, played by `pagehand eval` on the `basic` model."""

from pagehand_server.cli import main
from pagehand_server.cli.demo import shop_site
from pagehand_server.config_file import load_config
from support.shared import ROOT

SUITE = ROOT / "tests" / "demo" / "suite"


def test_every_conversation_passes():
    options = ["--config", SUITE / "pagehand.toml", "--tools", ROOT / "demo" / "tools.py"]
    assert main(["eval", *map(str, [SUITE, *options]), "--site", "shop", "--fail-under", "1"]) == 0


def test_the_suites_site_is_the_demos():
    site = load_config(SUITE / "pagehand.toml").sites["shop"]
    assert (SUITE / site.articles).samefile(ROOT / "demo" / "help")
    shipped = shop_site(site.origins) | {"articles": site.articles}
    assert site.model_dump(exclude_unset=True) == shipped

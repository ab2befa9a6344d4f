"""Links that leave docs/, in a real build of a small site with the manual's hook."""

import re
from urllib.parse import unquote

from support.documentation import run, write
from support.shared import ROOT

HOOK = (ROOT / "tooling/docs_links.py").as_posix()
REPOSITORY = {
    "mkdocs.yml": f"site_name: Kettle\nhooks: ['{HOOK}']\nvalidation: {{anchors: warn}}\n",
    "CHANGELOG.md": "# Changelog\n\n## Older\n\nSee [the guide](docs/guide/use.md#use).\n",
    "docs/index.md": "# Kettle\n",
    "docs/guide/use.md": "# Use\n\n[Older](../../CHANGELOG.md#older), "
    "[an example](../../example) and `[code](../../CHANGELOG.md)`.\n",
    "example/my app.py": 'FENCE = """\n```\n<b>[a](b)\n"""\n',
    "example/site.db": "Left by a run.",
}


def follow(page, text):
    """The page that the link with this text leads to."""
    [address] = re.findall(rf'href="([^"#]*)[^"]*">(?:<code>)?{text}<', page.read_text("utf-8"))
    return (page.parent / unquote(address) / "index.html").resolve()


def test_links_lead_out_of_docs_and_back(tmp_path):
    status, output = run(write(tmp_path, REPOSITORY), "mkdocs", "build", "--strict")
    assert status == 0, output
    guide = tmp_path / "site/guide/use/index.html"
    assert "<code>[code](../../CHANGELOG.md)</code>" in guide.read_text("utf-8")
    assert follow(follow(guide, "Older"), "the guide") == guide.resolve()
    folder = follow(guide, "an example")
    assert "site.db" not in folder.read_text("utf-8")
    assert "```\n&lt;b&gt;[a](b)" in follow(folder, "my app.py").read_text("utf-8")


def test_a_link_to_nothing_fails_the_build(tmp_path):
    write(tmp_path, REPOSITORY | {"docs/index.md": "[Gone](../GONE.md)"})
    status, output = run(tmp_path, "mkdocs", "build", "--strict")
    assert status == 1
    assert "GONE.md" in output

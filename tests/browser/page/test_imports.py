"""tools.py imports other files and packages, as docs/frameworks.md shows."""

import shutil
from importlib.resources import files

from support.manual import block

DOC = "frameworks.md"
TOOL = '''
import pagehand

@pagehand.get_instance().tool(read_only=True)
def describe(name: str) -> str:
    """Describe a product."""
    return MarkdownIt().renderInline(f"[{name}](/é) *{money.dollars(PRICES[name])}*")
'''


def test_a_module_a_package_and_an_archive_of_dependencies(visitor, stage, tmp_path):
    for package in ("markdown_it", "mdurl"):
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(files(package), tmp_path / "vendor" / package, ignore=compiled)
    shutil.make_archive(tmp_path / "static/vendor", "zip", tmp_path / "vendor")
    stage.site.files |= {
        "/static/tools.py": block(DOC, "python", "import money") + TOOL,
        "/static/money.py": "def dollars(cents):\n    return f'${cents / 100:.2f}'",
        "/static/shop/__init__.py": "BASE = 1200",
        "/static/shop/prices.py": "from . import BASE\nPRICES = {'mug': BASE + 50}",
        "/static/vendor.zip": (tmp_path / "static/vendor.zip").read_bytes(),
    }
    head = stage.loader() + block(DOC, "html", "vendor.zip")
    visitor.open(stage.publish(head=head, path="/products/mugs/"))
    assert visitor.call("describe", name="mug") == '<a href="/%C3%A9">mug</a> <em>$12.50</em>'
    assert visitor.thrown == []

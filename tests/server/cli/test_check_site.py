"""`pagehand check` and `load` against a site's config and its script tag."""

import json
import tomllib
import zipfile
from pathlib import Path

import pytest

from pagehand.testing import load
from pagehand_server.cli import main
from pagehand_server.cli.check import run_check
from support.shared import ROOT

TOOL = '''
import pagehand

@pagehand.get_instance().tool(read_only=True, packages={packages})
def get_price():
    """Return today's price of tea, in euros."""
    {body}
'''
MANY = """
import pagehand
for n in range({count}):
    pagehand.get_instance().register_tool(
        name=f"tool_{{n}}",
        description="Return the price of tea. " * {repeats},
        handler=lambda arguments: 1,
    )
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files, site="", top=""):
        config = f'{top}\n[sites.shop]\norigins = ["https://shop.example"]\n{site}'
        for name, text in ({"pagehand.toml": config} | files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")

    return write


@pytest.fixture
def check(capsys):
    return lambda **options: (
        run_check(Path("public/tools.py"), **options),
        capsys.readouterr().out,
    )


def tools(top="", body="pass", packages=()):
    return {"public/tools.py": top + TOOL.format(body=body, packages=list(packages))}


@pytest.mark.parametrize(
    ("files", "listed", "message"),
    [
        (tools("import yaml"), [], 'tools.py:1: error: The page cannot import yaml. Add "pyyaml"'),
        (tools("import yaml"), ["PyYAML>=6"], None),
        (tools(body="from yaml import safe_load"), [], "tools.py:7: error: The page cannot"),
        (tools(body="import yaml"), ["pyyaml"], "does not load pyyaml"),
        (tools(body="import yaml", packages=["idna"]), ["idna", "pyyaml"], "does not load pyyaml"),
        (tools(body="import yaml", packages=["pyyaml"]), ["pyyaml"], None),
        (tools("import idna", "import yaml"), ["idna", "pyyaml"], None),
        (tools(packages=["numpy"]), [], "get_price: It asks for numpy"),
        (tools("import own") | {"public/own.py": "\nimport yaml"}, [], "own.py:2: error"),
        (tools("import pydantic_core"), ["pydantic"], None),
        (tools(body="import its_module", packages=["not-installed"]), ["not-installed"], None),
        (tools("import attrs, jsonschema, math, os, pyscript, sqlite3, zlib"), [], None),
        (tools("try: import yaml\nexcept ImportError: pass"), [], None),
        (tools(body="import curses"), [], "does not have the standard module curses"),
    ],
)
def test_an_import_that_the_page_lacks(project, check, files, listed, message):
    project(files, f"packages = {json.dumps(listed)}")
    code, out = check()
    assert code == bool(message), out
    assert (message or "0 errors, 0 warnings") in out


def test_with_no_config_a_package_is_only_in_doubt(project, check):
    project(tools("import yaml"))
    Path("pagehand.toml").rename("other.toml")
    code, out = check()
    assert code == 0
    assert "warning: The page cannot import yaml" in out
    assert check(config=Path("other.toml"))[0] == 1


def test_the_page_or_an_option_says_which_site(project, check):
    other = '[sites.blog]\norigins = ["https://blog.example"]\npackages = ["pyyaml"]'
    page = '<script data-key="shop"></script><script type="py" src="tools.py"></script>'
    project(tools("import yaml") | {"public/index.html": page}, other)
    assert (check()[0], check(site="blog")[0]) == (1, 0)


def test_an_own_module_that_the_tag_leaves_out(project, check):
    page = '<script type="py" src="tools.py"></script>'
    project(tools("import own") | {"public/own.py": "", "public/index.html": page})
    code, out = check()
    assert code == 1
    assert "your module own. Add it to `files` in the script tag of public" in out


@pytest.mark.parametrize(
    ("arguments", "is_left_out"),
    [
        ('"app/tools.py"', True),
        ("'app/tools.py' dock=True declarations='app/tools.json'", True),
        ('"app/tools.py" "app/own.py"', False),
        ('"app/tools.py" "app/own.py" color="teal"', False),
        ('"app/tools.py" a_variable', False),
    ],
)
def test_djangos_tag_names_the_modules_too(project, check, arguments, is_left_out):
    page = f"{{% load pagehand %}}{{% pagehand {arguments} %}}"
    project(tools("import own") | {"public/own.py": "", "templates/base.html": page})
    code, out = check()
    assert code == is_left_out, out
    assert ("cannot import your module own" in out) == is_left_out


def test_tools_that_the_server_would_leave_out(project, check):
    files = {"public/tools.py": MANY.format(count=30, repeats=20)}
    project(files, top="limits.offer_chars = 5000")
    code, out = check(file=Path("tools.json"))
    (line,) = [line for line in out.splitlines() if ": error: " in line]
    assert code == 1
    assert "limits.offer_chars, 5000" in line
    assert not Path("tools.json").exists()
    project(files)
    assert check()[0] == 0


def test_many_warnings_of_one_kind_are_one_line(project, check):
    project({"public/tools.py": MANY.format(count=50, repeats=1)})
    out = check()[1].splitlines()
    (similar,) = [line for line in out if line.endswith("[similar-tools]")]
    assert "There are 1,224 more like it, in tool_2, " in similar
    assert out[-1] == "50 tools, 0 errors, 1275 warnings"


@pytest.mark.parametrize(
    ("files", "opened"),
    [
        ({"public/rates.csv": "4.75"}, "rates.csv"),
        (
            {
                "public/index.html": """<script type="py" src="tools.py?v=2"
                    config='{"files": {"data/my%20rates.csv": "in/rates.csv"}}'></script>""",
                "public/data/my rates.csv": "4.75",
            },
            "in/rates.csv",
        ),
        (
            {
                "templates/shop/base.html": """<script type="py" src="{% static 'a/tools.py' %}"
                    config='{"files": {"{% static "a/data/rates.csv" %}": ""}}'></script>""",
                "public/data/rates.csv": "4.75",
            },
            "rates.csv",
        ),
        (
            {
                "index.html": '<script type="py" src="/s/tools.py" config="/s/c/py.toml"></script>',
                "public/c/py.toml": '[files]\n"{TO}" = "in"\n"rates.csv" = "{TO}/"',
                "public/c/rates.csv": "4.75",
            },
            "in/rates.csv",
        ),
    ],
)
def test_a_data_file_is_where_the_page_has_it(project, check, tmp_path, files, opened):
    top = f"from pathlib import Path\nPath({opened!r}).read_text()"
    project(tools(top, f"return Path({opened!r}).read_text()") | files)
    assert check()[0] == 0
    with load("public/tools.py") as page:
        assert page.call("get_price").value == "4.75"
        assert Path.cwd() == tmp_path


def test_the_page_has_copies_of_only_the_tags_files(project, check, tmp_path):
    config = {"files": {"vendor.zip": "./*", "rates.csv": "", "/rates.csv": "../../escaped.csv"}}
    page = f"<py-config>{json.dumps(config)}</py-config><script type=py src=tools.py></script>"
    files = {"public/index.html": page, "public/rates.csv": "4.75", "public/unlisted.csv": ""}
    project(tools("import zipped\nwith open('rates.csv', 'w'): pass") | files)
    with zipfile.ZipFile("public/vendor.zip", "w") as archive:
        archive.writestr("zipped/__init__.py", "")
    assert check()[0] == 0
    assert Path("public/rates.csv").read_text() == "4.75"
    with load("public/tools.py", api={"GET /cwd": lambda request: str(Path.cwd())}) as page:
        assert page.run(page.module.pagehand.request, "GET", "/cwd") == str(tmp_path)
        assert not page.run(Path("../../escaped.csv").exists)
    project(tools("open('unlisted.csv')"))
    code, out = check()
    assert code == 1
    assert "only the files that its script tag lists" in out


@pytest.mark.parametrize(
    "path",
    sorted(ROOT.glob("examples/**/tools.py")),
    ids=lambda path: path.relative_to(ROOT).parts[1],
)
def test_the_examples_pass(path, capsys):
    assert run_check(path) == 0, capsys.readouterr().out


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert capsys.readouterr().out == f"pagehand {version}\n"

"""Every public Python name is in the reference, with its arguments and examples that run."""

import inspect
import re
import textwrap

import pytest

import pagehand
import pagehand.testing
import pagehand_server
from pagehand.testing import Response, load
from support.shared import ROOT

PAGES = {pagehand: "pagehand.md", pagehand.testing: "testing.md", pagehand_server: "server.md"}
API = {
    "GET /api/order": {"id": "1042"},
    "GET /api/orders": [{"id": "1042"}],
    "GET /api/orders/*": {"id": "1042"},
    "GET /api/coupon": Response(404),
    "GET /api/identity": {"identity": "a.b.c"},
    "POST /api/cancel": {"done": True},
}
TOOLS = '''import pagehand
from pyscript import when

@pagehand.get_instance().tool(read_only=True)
async def get_order_status(order_id: str) -> dict:
    """Return an order's status."""
    return await pagehand.request("GET", "/api/order", params={"id": order_id})

when("keydown", "#search")(lambda event: None)
'''


def is_mirror(name):
    """Whether this is the camelCase name of something that is documented in snake_case."""
    return re.match("[a-z]+[A-Z]", name)


def public(module):
    """The module's public functions and classes, and the methods and properties of those."""
    found = {name: getattr(module, name) for name in module.__all__ if not is_mirror(name)}
    for owner, value in list(found.items()):
        for name, member in vars(value).items() if inspect.isclass(value) else ():
            wanted = inspect.isfunction(member) or isinstance(member, property)
            if wanted and not name.startswith("_") and not is_mirror(name):
                found[f"{owner}.{name}"] = member
    return found


def examples(*modules):
    return [
        pytest.param(textwrap.dedent(code), id=name)
        for module in modules
        for name, value in public(module).items()
        for code in re.findall(r"```python\n(.*?)```", value.__doc__ or "", re.S)
    ]


@pytest.mark.parametrize("module", PAGES, ids=PAGES.values())
def test_the_page_lists_every_public_name(module):
    text = (ROOT / "docs/reference" / PAGES[module]).read_text(encoding="utf-8")
    listed = re.findall(rf"^::: {module.__name__}\.(\w+)$", text, re.M)
    assert sorted(listed) == sorted(name for name in module.__all__ if not is_mirror(name))


@pytest.mark.parametrize("module", PAGES, ids=PAGES.values())
def test_every_docstring_describes_its_arguments(module):
    made_by_pagehand = {"Call", "Chat", "FakePage"}
    for name, value in public(module).items():
        assert value.__doc__, name
        takes_arguments = inspect.isfunction(value) or "__init__" in getattr(value, "__dict__", ())
        if takes_arguments and name not in made_by_pagehand:
            described = re.findall(r"^ +\**(\w+)(?: \(.*?\))?: ", value.__doc__, re.M)
            if name == "Chat.register_tool":  # It refers to `tool` for the options.
                described += ["execute", *inspect.signature(pagehand.Chat.tool).parameters]
            arguments = {one for one in inspect.signature(value).parameters if not is_mirror(one)}
            assert arguments - {"self", *described} == set(), name


@pytest.mark.parametrize("code", examples(pagehand))
def test_an_example_runs_in_a_page(code, tmp_path):
    (tmp_path / "tools.py").write_text(f"import pagehand\nchat = pagehand.get_instance()\n{code}")
    with load(tmp_path / "tools.py", api=API) as page:
        for name, tool in page.tools.items():
            if name != "navigate":  # It is built in, and not the example's own.
                arguments = dict.fromkeys(tool.parameters["properties"], "1042")
                files = {file["name"]: pagehand.File("a.csv", "tea") for file in tool.files}
                assert page.call(name, arguments | files).state == "succeeded"
        assert page.identity in (None, "a.b.c")
        assert page.errors == []


@pytest.mark.parametrize("code", examples(pagehand.testing, pagehand_server))
def test_an_example_runs_outside_a_page(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
    (tmp_path / "tools.py").write_text(TOOLS)
    with load("tools.py", api={"GET /api/order": {"status": "Shipped"}}) as page:
        exec(code, {"page": page})

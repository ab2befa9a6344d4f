import io
import json
import textwrap
from collections import Counter
from contextlib import redirect_stdout

import pytest

from pagehand._contract.declaration import declare
from pagehand._contract.errors import RegistrationError
from pagehand_server.cli.check import run_check
from pagehand_server.cli.check.review import review
from support.shared import ROOT, shared_data

HEAD = "import asyncio, json, js, pagehand\nchat = pagehand.get_instance()\n"
GOOD = '''
@chat.tool(read_only=True)
def get_price(sku: str):
    """Return today's price of a product, in euros.

    Args:
        sku: The code on the product's page.
    """
'''


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def check(source, encoding="utf-8", newline="\n"):
        path = tmp_path / "tools.py"
        path.write_text(HEAD + source, encoding=encoding, newline=newline)
        return run_check(path.relative_to(tmp_path)), capsys.readouterr().out

    return check


@pytest.mark.parametrize("saved", [(), ("utf-8-sig", "\r\n")])
def test_a_tool_is_shown_as_the_model_sees_it(check, saved):
    code, out = check(GOOD + "print('noise')", *saved)
    title, description, *schema, _, total = out.splitlines()
    assert (code, title, total) == (0, "get_price (read)", "1 tool, 0 errors, 0 warnings")
    assert description == "  Return today's price of a product, in euros."
    sku = {"type": "string", "description": "The code on the product's page."}
    assert json.loads("".join(schema))["properties"] == {"sku": sku}


def test_a_letter_that_the_terminal_lacks_is_escaped(check):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)) as out:
        assert check(GOOD.replace("euros", "€"))[0] == 0
    assert rb"in \u20ac." in out.buffer.getvalue()


def test_a_warning_has_its_line_and_does_not_fail(check):
    code, out = check(GOOD.replace("(read_only=True)", ""))
    assert code == 0
    assert "tools.py:4: warning: get_price: It will ask" in out


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "tools.py:3: error: SyntaxError"),
        ("\nimport absent", "tools.py:4: error: ModuleNotFoundError"),
        ("@chat.tool\ndef bare(): ...", 'tools.py:3: error: RegistrationError: Tool "bare"'),
        ("raise SystemExit(0)", "tools.py:3: error: SystemExit"),
        ("open('absent.txt')", "tools.py:3: error: FileNotFoundError"),
        ("import sibling", "sibling.py:2: error: ZeroDivisionError"),
        ("", "tools.py: error: The file registers no tool"),
        ("pagehand.init(built_in_tools={'catalog': False})", "registers no tool"),
        ("chat.on('ready', lambda: 1 / 0)" + GOOD, "tools.py:3: error: ZeroDivisionError"),
        (
            "async def f(): chat.tool(1)\nasyncio.ensure_future(f())" + GOOD,
            "tools.py:3: error: Reg",
        ),
        ("await pagehand.request('GET', '/me')", "runs the file with no site"),
        ("json.loads(js.settings)", "with mocks for JavaScript's values"),
    ],
)
def test_an_error_fails_and_says_where(check, tmp_path, source, message):
    (tmp_path / "sibling.py").write_text("\n1 / 0\n")
    code, out = check(source)
    assert code == 1
    assert message in out


def test_a_file_that_cannot_be_read_is_named(check, tmp_path, capsys):
    code, out = check("# thé", "cp1252")
    assert code == 1
    assert out.startswith("tools.py:3: error: This is not UTF-8")
    for path in (tmp_path / "absent.py", tmp_path):
        assert run_check(path) == 1
        assert "Give the path of a Python file" in capsys.readouterr().out


def test_a_file_may_use_the_page_as_it_loads(check):
    source = """
        await js.app.ready
        cart = json.loads(js.localStorage.getItem("cart") or "{}")
        asyncio.ensure_future(pagehand.request("GET", "/warm-up"))
        try:
            me = await pagehand.request("GET", "/me")
        except pagehand.ToolError:
            me = None
    """
    assert check(textwrap.dedent(source) + GOOD)[0] == 0


def test_the_demo_has_nothing_to_warn_of(capsys):
    assert run_check(ROOT / "demo" / "tools.py") == 0
    out = capsys.readouterr().out
    assert "cancel_order (write, asks first)" in out and "get_cart (read)" in out
    assert ": warning: " not in out


def tool(name="get_price", description="Return today's price of a product.", fields=None, **rest):
    parameters = {"type": "object", "properties": fields or {}, "$defs": rest.pop("defs", {})}
    given = {"name": name, "description": description, "parameters": parameters}
    return declare(given | {"read_only": True} | rest)


def kinds(*tools):
    return [finding.kind for finding in review(tools)]


@pytest.mark.parametrize(
    ("description", "fires"),
    [
        ("Prices.", True),
        ("Does stuff.", True),
        ("This tool returns the price.", True),
        ("A helper function that handles the given data.", True),
        ("TODO: describe this tool properly", True),
        ("価格", True),
        ("Return the price in euros.", False),
        ("商品の今日の価格をユーロで返します。", False),
        ("Возвращает цену товара в евро.", False),
    ],
)
def test_a_vague_description(description, fires):
    assert kinds(tool(description=description)) == ["vague-description"] * fires


SAID = {"type": "string", "description": "As on the label."}


@pytest.mark.parametrize(
    ("schema", "fires"),
    [
        ({"type": "string"}, True),
        ({"type": "string", "description": " "}, True),
        (True, True),
        ({"$ref": "#/$defs/loop"}, True),
        ({"type": "object", "properties": {"a": SAID, "description": {}}}, True),
        (SAID, False),
        ({"$ref": "#/$defs/said"}, False),
        ({"anyOf": [SAID, {"type": "null"}]}, False),
        ({"type": "object", "properties": {"a": SAID}}, False),
    ],
)
def test_an_undescribed_parameter(schema, fires):
    defs = {"said": SAID, "loop": {"items": {"$ref": "#/$defs/loop"}}}
    assert kinds(tool(fields={"sku": schema}, defs=defs)) == ["undescribed-parameter"] * fires


@pytest.mark.parametrize(
    ("fields", "fires"),
    [
        *(
            ({name: SAID}, True)
            for name in ["password", "newPassword2", "API_KEY", "apikey", "access_token", "cvv"]
        ),
        ({"payment": SAID | {"properties": {"card_number": SAID}}}, True),
        ({"code": SAID | {"format": "password"}}, True),
        *(
            ({name: SAID}, False)
            for name in ["secret_type", "pageToken", "max_tokens", "sort_key", "shipping", "author"]
        ),
        ({"reset_password": SAID | {"type": "boolean"}}, False),
    ],
)
def test_an_argument_that_looks_like_a_secret(fields, fires):
    assert kinds(tool(fields=fields)) == ["secret-argument"] * fires


@pytest.mark.parametrize(
    ("options", "fires"),
    [
        ({"read_only": False}, True),
        ({"read_only": False, "confirm": False}, False),
        ({"read_only": False, "confirm": True}, False),
        ({"read_only": False, "confirm": "Sure?"}, False),
        ({"read_only": True}, False),
    ],
)
def test_a_write_with_no_confirmation(options, fires):
    assert kinds(tool(**options)) == ["unconfirmed-write"] * fires


@pytest.mark.parametrize(
    ("name", "description", "fires"),
    [
        ("track_parcel", "Return the shipping status of a customer's order.", True),
        ("order_status", "Look up the status of the customer's order.", True),
        ("fetchOrder", "Everything that we know about a purchase.", True),
        ("get_orders", "Every purchase of the last year, newest first.", False),
        ("cancel_order", "Cancel the shipping of a customer's order.", False),
        ("track_parcel", "Return the shipping status of an order; get_order has more.", False),
    ],
)
def test_two_tools_that_are_easily_confused(name, description, fires):
    first = tool("get_order", "Return the shipping status of a customer's order.")
    assert kinds(first, tool(name, description)) == ["similar-tools"] * fires


def test_the_manuals_counts_for_tools_as_people_write_them():
    tools, refused = [], []
    for fields in json.loads((shared_data("tools") / "definitions.json").read_bytes()):
        try:
            tools.append(declare(fields))
        except RegistrationError:
            refused.append(fields["name"])
    assert refused == ["createEvent"]
    counts = Counter(kinds(*tools))
    manual = (ROOT / "docs/reference/check-warnings.md").read_text(encoding="utf-8")
    rows = [line.split("|") for line in manual.splitlines() if line.startswith("| `")]
    stated = {row[1].strip(" `"): int(row[-2]) for row in rows if row[-2].strip().isdigit()}
    assert len(stated) == 5
    assert counts == Counter(stated)

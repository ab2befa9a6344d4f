"""What `call.show` sends to the frame, and what a File parameter brings from it."""

import asyncio
import base64
import json
from collections import namedtuple
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import count
from typing import Annotated

import numpy as np
import pytest
from annotated_types import MaxLen
from pydantic import BaseModel

import pagehand
from pagehand import Call, Cards, Chart, File, Table
from pagehand._contract import displays
from pagehand._contract.declaration import declare
from pagehand.testing import load
from support.pages import Frame, MemoryPage, call, strict

PNG = b"\x89PNG\r\n\x1a\nrest"


@dataclass
class Month:
    month: str
    total: Decimal


class Model(BaseModel):
    month: str
    total: Decimal


class Figure:
    def savefig(self, file, format):
        file.write(PNG if format == "png" else b"")


def shown(display):
    sent = []
    Call(_display=sent.append).show(display)
    return strict(*sent)


def test_a_display_goes_before_the_result_and_not_after_it():
    page, calls = MemoryPage(), []

    @page.chat.tool
    def report(call: Call):
        """Report."""
        calls.append(call)
        call.show(Table([{"a": 1}, {"b": "é"}], title="Sums"))
        return "done"

    async def run():
        frame = Frame(page)
        frame.post(id=7, method="tools/call", params={"name": "report"})
        await frame.answer(7)
        calls[0].show(Table([]))
        return frame.heard

    note, answer = asyncio.run(run())
    assert (note["method"], note["params"]["requestId"]) == ("pagehand/display", 7)
    assert json.loads(note["params"]["display"]) == {
        "kind": "table",
        "title": "Sums",
        "columns": ["a", "b"],
        "rows": [[1, None], [None, "é"]],
    }
    assert answer["result"]["content"] == [{"type": "text", "text": '"done"'}]


@pytest.mark.parametrize("kind", [dict, Month, Model, namedtuple("Row", "month total")])
def test_rows_of_any_kind_make_a_chart(kind):
    rows = (kind(month="May", total=Decimal("19.90")) for _ in range(1))
    assert shown(Chart(rows, x="month", y="total", kind="line")) == {
        "kind": "chart",
        "title": None,
        "type": "line",
        "x": "month",
        "y": ["total"],
        "columns": ["month", "total"],
        "rows": [["May", "19.90"]],
    }


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        ([1, 2**53 - 1, 1234567890123456789], [1, 2**53 - 1, "1234567890123456789"]),
        ([1, -(2**53)], [1, "-9007199254740992"]),
        (map(Decimal, ["0E-8", "1.2E+3", "1E+999"]), ["0.00000000", "1200", "1E+999"]),
        ([1.5, float("nan"), 2], [1.5, None, 2]),
        ([1e300, float("inf")], [1e300, None]),
        ([date(2026, 1, 31), True, {"a": [1]}], ["2026-01-31", True, '{"a":[1]}']),
        ([np.int64(2**60), np.float64(0.5), np.bool_(False)], [str(2**60), 0.5, False]),
    ],
)
def test_a_cell_is_an_exact_scalar(values, cells):
    assert shown(Table({"n": value} for value in values))["rows"] == [[cell] for cell in cells]


def test_cards_files_and_figures():
    card = {"title": "Mug", "text": "12", "url": "/mug", "image": None}
    assert shown(Cards([{"title": "Mug", "text": 12, "url": "/mug", "cost": 3}]))["items"] == [card]
    file = {"kind": "file", "name": "a.csv", "type": "text/csv", "data": "w6k="}
    assert shown(File("a.csv", "é")) == file
    image = {"kind": "image", "title": None, "data": base64.b64encode(PNG).decode()}
    assert shown(Figure()) == image


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: [{"a": 1}], "show takes a Table.*got list"),
        (lambda: Table({"a": 1}), "list of rows.*got dict"),
        (lambda: Table([[1, 2]]), "Each row of Table.*got list"),
        (lambda: Table([{"a": object()}]), "column 'a' cannot be shown"),
        (lambda: Table({"a": n} for n in count()), "at most 200,000 rows"),
        (lambda: Table({n: 1} for n in range(5000)), "at most 30,000,000 characters"),
        (lambda: Table([{"a": "x" * 1000}] * 30_000), "at most 30,000,000 characters"),
        (lambda: Chart([{"a": 1}] * 10_001, x="a", y="a"), "at most 10,000 rows"),
        (lambda: Chart([{"a": 1}], x="a", y=["b"]), r"no column 'b'; they have \['a'\]"),
        (lambda: Chart([{"a": "$5"}], x="a", y="a"), "must hold numbers"),
        (lambda: Chart([], x="a", y="a", kind="pie"), "bar, line, scatter"),
        (lambda: Cards([{"title": "a"}] * 51), "at most 50"),
        (lambda: Cards([{"name": "a"}]), "needs a title"),
        (lambda: File("a", bytes(20_000_001)), "at most 20,000,000 bytes"),
        (lambda: File("a", 5), "bytes or text"),
        (lambda: File("a", b"", "text/csv\r\nX: 1"), "media type"),
    ],
)
def test_what_cannot_be_shown_is_refused_in_the_handler(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        shown(make())


def test_a_sites_test_may_send_a_structure_as_text_as_a_model_does(tmp_path):
    (tmp_path / "tools.py").write_text(
        "import pagehand\n"
        "@pagehand.get_instance().tool\n"
        "def tabulate(rows: list[dict], call: pagehand.Call):\n"
        "    'Tabulate.'\n"
        "    call.show(pagehand.Table(rows, link='url'))\n"
    )
    with load(tmp_path / "tools.py") as page:
        [table] = page.call("tabulate", rows='[{"url": "/1", "n": 1}, {"n": 2}]').displays
    assert (table["columns"], table["links"], table["rows"]) == (["n"], ["/1", None], [[1], [2]])


def test_a_call_has_ten_displays():
    call = Call()
    for _ in range(10):
        call.show(Table([]))
    with pytest.raises(ValueError, match="at most 10 displays"):
        call.show(Table([]))


@pytest.fixture
def page():
    page = MemoryPage()

    @page.chat.tool(confirm=False, packages=["numpy"])
    def take(sheet: File, photo: "File | None", **notes: str):
        """Take files."""
        return [sheet.name, sheet.type, list(sheet.data), photo]

    return page


SHEET = {"name": "a.bin", "type": "", "data": "AP8="}


def test_a_file_parameter_is_declared_beside_the_schema_and_implies_confirm(page):
    page.chat.register_tool(page.chat.get_registered_tools()[0])
    frame = Frame(page)
    frame.post(id=1, method="tools/list")
    [tool] = frame.heard[0]["result"]["tools"]
    options = tool["_meta"]["pagehand"]
    assert tool["inputSchema"]["properties"] == {}
    assert options["files"] == [
        {"name": "sheet", "required": True},
        {"name": "photo", "required": False},
    ]
    assert (options["confirm"], options["packages"]) == (True, ["numpy"])
    assert declare(options | {"name": "a", "description": "A.", "confirm": False}).confirm is True
    got = ["a.bin", "application/octet-stream", [0, 255], None]
    assert call(page, "take", files={"sheet": SHEET}) == ("succeeded", got)


@pytest.mark.parametrize(
    ("arguments", "files", "words"),
    [
        ({}, {"photo": SHEET}, "sheet: the visitor chose no file"),
        ({"photo": "mine"}, {"sheet": SHEET}, "photo: this name is reserved"),
        ({}, {"sheet": {"name": "a"}}, "did not arrive whole"),
        ({}, {"sheet": SHEET | {"data": "AAAA"}}, "at most 2 bytes; got 3"),
    ],
)
def test_without_its_file_a_handler_does_not_run(page, monkeypatch, arguments, files, words):
    monkeypatch.setattr(displays, "MAX_FILE_BYTES", 2)
    error = call(page, "take", arguments, files=files)[1]["error"]
    assert words in error and "did not run" in error


@pytest.mark.parametrize("hint", [list[File], File | str, Annotated[File, MaxLen(5)]])
def test_a_file_needs_a_plain_parameter_of_its_own(page, hint):
    def take(files: hint):
        """Take."""

    with pytest.raises(pagehand.RegistrationError, match="File"):
        page.chat.tool(take)


@pytest.mark.parametrize("packages", ["numpy", ["numpy>=2"], [1]])
def test_packages_are_names(page, packages):
    with pytest.raises(pagehand.RegistrationError, match="packages must be a list of names"):
        page.chat.register_tool(name="a", description="A.", handler=print, packages=packages)


def test_a_sites_own_keys_are_not_taken_for_the_newer_options(page):
    own = {"files": 3, "package": "shop", "filters": [], "target": "the cart"}
    page.chat.register_tool({"name": "a", "description": "A.", "handler": lambda: 1, **own})
    assert call(page, "a") == ("succeeded", 1)


def test_a_sites_test_gives_a_file_and_sees_what_was_shown(tmp_path):
    (tmp_path / "tools.py").write_text(
        "import pagehand\n"
        "@pagehand.get_instance().tool\n"
        "def shout(text: pagehand.File, call: pagehand.Call):\n"
        "    'Shout.'\n"
        "    call.show(pagehand.File(text.name, text.data.upper()))\n"
    )
    with load(tmp_path / "tools.py") as page:
        result = page.call("shout", text=File("a.txt", "hi"))
    assert result.displays == [
        {"kind": "file", "name": "a.txt", "type": "text/plain", "data": b"HI"}
    ]

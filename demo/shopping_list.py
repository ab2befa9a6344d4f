"""Reads a shopping list from a CSV file, as a spreadsheet saves one or a person types it."""

import csv
import io
import re

from pagehand import ToolError

PRODUCT = {"product", "products", "item", "items", "name", "article"}
QUANTITY = {"quantity", "qty", "count", "amount", "number"}
WHOLE_NUMBER = re.compile(r"\+?(\d{1,6})([.,]0{1,2})?")
MAX_BYTES = 20_000

Rows = list[tuple[int, list[str]]]


def read_list(data: bytes) -> list[tuple[str, int]]:
    """Each product's name and quantity. An error goes to the model, so it quotes nothing."""
    if len(data) > MAX_BYTES:
        raise ToolError(f"A shopping list can have at most {MAX_BYTES:,} bytes.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ToolError('That file is not UTF-8 text. Save it as "CSV UTF-8".') from None
    # The right separator is the one that finds both headings, or else the most quantities.
    rows = max((_rows(text, separator) for separator in ",;\t|"), key=_fit)
    start, product, quantity = _headings(rows) or (0, 0, 1)
    wanted = []
    for line, cells in rows[start:]:
        # A total or a lone heading is no product.
        if "".join(map(_first_word, cells)).rstrip("0123456789") in {"total", *PRODUCT}:
            continue
        count = cells[quantity] if quantity < len(cells) else ""
        number = WHOLE_NUMBER.fullmatch(count or "1")
        if not number or product >= len(cells) or not cells[product]:
            raise ToolError(
                f"Line {line} needs a product and a whole number, "
                'under the headings "product" and "quantity".'
            )
        wanted.append((cells[product], int(number[1])))
    if not wanted:
        raise ToolError("That list has no products.")
    return wanted


def _rows(text: str, separator: str) -> Rows:
    """Those that hold a word or a number, each with the number of its line."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(map(_first_word, cells))]


def _headings(rows: Rows) -> tuple[int, int, int] | None:
    """Where the products start, and the columns of their names and quantities."""
    for at, (_, cells) in enumerate(rows):
        product, quantity = _column(cells, PRODUCT), _column(cells, QUANTITY)
        if product is not None and quantity is not None:
            return at + 1, product, quantity
    return None


def _column(cells: list[str], names: set[str]) -> int | None:
    return next((at for at, cell in enumerate(cells) if _first_word(cell) in names), None)


def _first_word(cell: str) -> str:
    return "".join(re.findall(r"[^\W_]+", cell.casefold())[:1])


def _fit(rows: Rows) -> tuple[bool, int]:
    numbers = sum(bool(WHOLE_NUMBER.fullmatch(cell)) for _, cells in rows for cell in cells)
    return _headings(rows) is not None, numbers

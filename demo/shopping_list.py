"""Reads a shopping list from a CSV file, as a spreadsheet saves one or a person types it.

An error may go to the model, so it names lines and columns but quotes nothing from the file.
"""

import csv
import io
import re

from charset_normalizer import from_bytes

from pagehand import ToolError

MAX_BYTES = 20_000
# A heading must fit as a whole: "Item number" holds no products, and "Amount" may hold prices.
PRODUCT = re.compile(r"((product|item|article)s?( name| description)?|name|description)")
QUANTITY = re.compile(
    r"(order |item )?(quantity|quantities|qty|count|pcs|pieces|how many)"
    r"( pcs| ordered| needed| wanted| to order| to buy)?"
)
SUM = re.compile(r"(grand |order )?(sub ?)?(total|sum)s?( .*)?")
WHOLE_NUMBER = re.compile(r"\+?(\d{1,6})([.,]0{1,2})?")
ADVICE = 'Give the list the headings "Product" and "Quantity", once each.'

#: The cells of each row that is not blank, by the number of its line.
Rows = dict[int, list[str]]


def read_list(data: bytes) -> list[tuple[str, int]]:
    """Return each line's product and quantity, or raise an error that says what is unclear."""
    if len(data) > MAX_BYTES:
        raise ToolError(f"A shopping list can have at most {MAX_BYTES:,} bytes.")
    # Excel saves a CSV file as UTF-8 or as Windows-1252. A short list is too little to guess from,
    # so these options make the library take the first of the two that decodes the whole file.
    encodings = ["utf_8", "cp1252"]
    decoded = from_bytes(data, cp_isolation=encodings, steps=1, chunk_size=1, threshold=10).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise ToolError('That file is not a CSV file. Save it as "CSV" or "CSV UTF-8".')
    # The right separator is the one that finds the headings, or else the most numbers.
    rows = max((_rows(text, separator) for separator in ",;\t|"), key=_fit)
    if heading_line := _heading_line(rows):
        headings = rows[heading_line]
        rows = {line: row for line, row in rows.items() if line > heading_line and row != headings}
        product, quantity = _columns(headings, rows)
    else:
        headings = ["Product", "Quantity"]
        rows = {line: row for line, row in rows.items() if not _is(PRODUCT, " ".join(row))}
        product, quantity = 0, 1

    wanted: list[tuple[str, int]] = []
    for line, cells in rows.items():
        name, count = _cell(cells, product), _cell(cells, quantity)
        # A row with a sum is labelled as one, or has only the sum of the quantities above it.
        is_sum = count in ("", str(sum(number for _, number in wanted)))
        if any(_is(SUM, cell) for cell in cells[: product + 1]) or (is_sum and not name):
            continue
        if any(cells[len(headings) :]):
            raise ToolError(f"Line {line} has a column with no heading. {ADVICE}")
        number = WHOLE_NUMBER.fullmatch(count or "1")
        # With no heading to say otherwise, "16.00" is more likely a price than a quantity.
        if not name or not number or (number[2] and not heading_line):
            advice = "" if heading_line else f" {ADVICE}"
            raise ToolError(f"Line {line} needs a product, and a whole number of it.{advice}")
        wanted.append((name, int(number[1])))
    if not wanted:
        raise ToolError("That list has no products.")
    return wanted


def _rows(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return {line: cells for line, cells in rows if any(map(_plain, cells))}


def _fit(rows: Rows) -> tuple[bool, int]:
    numbers = sum(bool(WHOLE_NUMBER.fullmatch(cell)) for row in rows.values() for cell in row)
    return bool(_heading_line(rows)), numbers


def _heading_line(rows: Rows) -> int | None:
    """Return the line of the first row that heads several columns, one of them with products."""
    found = [
        line
        for line, cells in rows.items()
        if sum(map(bool, cells)) > 1 and any(_is(PRODUCT, cell) for cell in cells)
    ]
    # A row above the table, such as "Name: Ada", has no heading for quantities.
    whole = [line for line in found if any(_is(QUANTITY, cell) for cell in rows[line])]
    return next(iter(whole or found), None)


def _columns(headings: list[str], rows: Rows) -> tuple[int, int | None]:
    """Return the columns of the products and of the quantities. A list need not have the latter."""

    def holds(column: int, pattern: str) -> bool:
        return any(re.search(pattern, _cell(cells, column)) for cells in rows.values())

    products = [at for at, cell in enumerate(headings) if _is(PRODUCT, cell)]
    if len(products) > 1:
        # Beside a "Product", a "Name" is a person's. Beside a "Description", an "Item" is a number.
        named = [at for at in products if _plain(headings[at]).startswith("product")]
        products = named or [at for at in products if holds(at, r"(?i)[a-z]{4}")] or products
    quantities = [at for at, cell in enumerate(headings) if _is(QUANTITY, cell)]
    for columns, content in ((products, "products"), (quantities, "quantities")):
        if len(columns) > 1:
            numbers = " and ".join(str(at + 1) for at in columns)
            raise ToolError(f"Columns {numbers} could each hold the {content}. {ADVICE}")
    if quantities:
        return products[0], quantities[0]
    for at in range(len(headings)):
        if at != products[0] and holds(at, r"\d"):
            raise ToolError(
                f"Column {at + 1} could hold quantities, prices or other numbers. {ADVICE}"
            )
    return products[0], None


def _cell(cells: list[str], column: int | None) -> str:
    return " ".join(cells[column].split()) if column is not None and column < len(cells) else ""


def _is(kind: re.Pattern[str], cell: str) -> bool:
    return bool(kind.fullmatch(_plain(cell)))


def _plain(cell: str) -> str:
    """Return a cell's words in lower case, without their punctuation."""
    return " ".join(re.findall(r"[^\W_]+", cell.casefold()))

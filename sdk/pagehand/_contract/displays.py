"""The displays that a handler can show the visitor, and the JSON that the frame gets for each."""

import base64
import io
import re
from collections.abc import Sequence
from typing import Any, Literal

from .json_data import dumps
from .rows import Cell, column, records, text
from .rules import (
    MAX_CARDS,
    MAX_CHART_ROWS,
    MAX_CHART_SERIES,
    MAX_DISPLAY_CHARS,
    MAX_FILE_BYTES,
    MAX_TABLE_ROWS,
)

_CHART_KINDS = ("bar", "line", "scatter")
_NUMERAL = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+( *;[ -~]*)?", re.ASCII)
_PNG = b"\x89PNG\r\n\x1a\n"


class Table:
    """A table for `Call.show`. The visitor can sort it, page through it and download it as CSV.

    Args:
        rows: Up to 200,000 mappings, dataclasses, named tuples or pydantic models; or a data frame
            or a structured numpy array. Columns come in the order of their first use.
        title: A heading above the table.
        link: The column with each row's address. It is not shown, and makes the row's first cell
            a link.

    Raises:
        ValueError: There are too many rows or cells, or `link` names no column.

    Examples:
        ```python
        table = pagehand.Table([{"Order": "1042", "Status": "Shipped"}], title="Orders")
        ```
    """

    def __init__(self, rows: Any, *, title: str | None = None, link: str | None = None) -> None:
        keys, found = records(rows, MAX_TABLE_ROWS, "Table")
        links = {}
        if link is not None:
            _check_columns("Table", [link], keys, found)
            keys = [key for key in keys if key != link]
            if found and not keys:
                raise ValueError(f"The Table needs a column to show beside its link, {link!r}.")
            links["links"] = [None if url is None else text(url) for url in column(found, link)]
        # The size is checked early, because rows that share no keys make far more cells than they
        # have values.
        _check_size(len(keys) * len(found) * len("0,"))
        self._wire = {
            "kind": "table",
            "title": _title(title),
            "columns": list(map(text, keys)),
            **links,
            "rows": list(zip(*(column(found, key) for key in keys), strict=True)),
        }


class Chart:
    """A chart for `Call.show`. The visitor can also open its data as a table.

    Args:
        rows: Up to 10,000 rows, of any kind that `Table` takes.
        x: The column along the horizontal axis.
        y: The column of numbers to draw, or a list of such columns.
        series: For rows in long form, the column that says what each row is about. Each of its
            values gets bars, a line or dots of its own.
        kind: How to draw them.
        stacked: Whether to pile the bars or lines on top of each other, to show their total.
        title: A heading above the chart.

    Raises:
        ValueError: A column is missing, `y` holds something other than numbers, a bar or a line
            has two rows for one `x`, or there are too many rows or series.

    Examples:
        ```python
        rows = [{"month": "May", "total": 80}, {"month": "June", "total": 32}]
        chart = pagehand.Chart(rows, x="month", y="total", kind="line", title="Spending")
        ```
    """

    def __init__(
        self,
        rows: Any,
        *,
        x: str,
        y: str | Sequence[str],
        series: str | None = None,
        kind: Literal["bar", "line", "scatter"] = "bar",
        stacked: bool = False,
        title: str | None = None,
    ) -> None:
        if kind not in _CHART_KINDS:
            raise ValueError(f"A Chart's kind is one of {', '.join(_CHART_KINDS)}; got {kind!r}.")
        if stacked and kind == "scatter":
            raise ValueError("A scatter Chart cannot be stacked; use bar or line.")
        drawn = list(y) if isinstance(y, Sequence) and not isinstance(y, str) else [y]
        if not drawn:
            raise ValueError("A Chart's y must name at least one column.")
        if series is not None and len(drawn) > 1:
            raise ValueError(f"A Chart with series takes one column as y; got {drawn}.")
        keys, found = records(rows, MAX_CHART_ROWS, "Chart")
        named = [x, *drawn] if series is None else [x, *drawn, series]
        _check_columns("Chart", named, keys, found)
        columns = [column(found, key) for key in named]
        for key, cells in zip(drawn, columns[1:], strict=False):
            _check_numbers(cells, key)
        groups = None if series is None else columns[-1]
        if groups and (count := len(set(groups))) > MAX_CHART_SERIES:
            raise ValueError(
                f"A Chart can have at most {MAX_CHART_SERIES} series, but {series!r} has {count:,} "
                "values. Keep the largest, or group them."
            )
        if kind != "scatter":
            _check_repeats(x, columns[0], groups)
        self._wire = {
            "kind": "chart",
            "title": _title(title),
            "type": kind,
            "x": text(x),
            "y": list(map(text, drawn)),
            **({} if series is None else {"series": text(series)}),
            **({"stacked": True} if stacked else {}),
            "columns": list(map(text, named)),
            "rows": list(zip(*columns, strict=True)),
        }


class Cards:
    """Cards for `Call.show`, such as one for each product that a search found.

    Args:
        items: Up to 50 rows, each with a `title` and any of `text`, `url` and `image`. Other keys
            are ignored. An image loads only from the site's `origins` and `image_origins`.

    Raises:
        ValueError: An item has no title, or there are too many.

    Examples:
        ```python
        cards = pagehand.Cards([{"title": "Mug", "text": "$19", "url": "/mug", "image": "/m.png"}])
        ```
    """

    def __init__(self, items: Any) -> None:
        _, found = records(items, MAX_CARDS, "Cards")
        fields = {key: column(found, key) for key in ("title", "text", "url", "image")}
        cards = [
            {key: None if cells[at] is None else text(cells[at]) for key, cells in fields.items()}
            for at in range(len(found))
        ]
        for card, item in zip(cards, found, strict=True):
            if not card["title"]:
                raise ValueError(f"Each of the Cards needs a title; one has only {list(item)}.")
        self._wire = {"kind": "cards", "items": cards}


class File:
    """A file that passes between a tool and the visitor, and that the model never sees.

    Give one to `Call.show` for the visitor to download, or to `request` to upload it to your site.
    As a parameter's type hint, it asks the visitor to choose a file on the approval card. A file
    that is shown or chosen can have up to 20 MB. Each argument is also an attribute, where `data`
    is always bytes.

    Args:
        name: The file's name, such as `"invoice.pdf"`.
        data: Its content. Text is stored as UTF-8.
        type: Its media type. By default, the name's extension decides.

    Examples:
        ```python
        note = pagehand.File("note.txt", "Thank you for your order.")


        @chat.tool
        def count_lines(sheet: pagehand.File) -> int:
            '''Count the lines of a file that the visitor chooses.'''
            return len(sheet.data.splitlines())
        ```
    """

    def __init__(self, name: str, data: bytes | str, type: str | None = None) -> None:
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f'A File needs a name, such as "invoice.pdf"; got {name!r}.')
        if not isinstance(data, str | bytes | bytearray | memoryview):
            raise TypeError(f"A File's data is bytes or text; got {data.__class__.__name__}.")
        if not type:
            import mimetypes

            type = mimetypes.guess_type(name)[0] or "application/octet-stream"
        if not isinstance(type, str) or not _MEDIA_TYPE.fullmatch(type):
            raise ValueError(f'A File\'s type is a media type, such as "text/csv"; got {type!r}.')
        self.name = name
        self.data = data.encode() if isinstance(data, str) else bytes(data)
        self.type = type

    def __eq__(self, other: object) -> bool:
        return isinstance(other, File) and vars(self) == vars(other)

    def __repr__(self) -> str:
        # The content is left out, because a repr in an error's message would reach the model.
        return f"<File {self.name!r}, {self.type}, {len(self.data):,} bytes>"


def encode(display: Any) -> str:
    """Returns a display as JSON for the frame.

    Raises TypeError if the value cannot be displayed, and ValueError if it is over a limit.
    """
    wire: dict[str, Any]
    if isinstance(display, Table | Chart | Cards):
        wire = display._wire
    elif isinstance(display, File):
        data = _base64(display.data)
        wire = {"kind": "file", "name": display.name, "type": display.type, "data": data}
    elif _is_frame(display):
        wire = Table(display)._wire
    elif image := _image(display):
        wire = {"kind": "image", "title": image[0], "data": _base64(image[1])}
    else:
        raise TypeError(
            "show takes a Table, Chart, Cards or File, a data frame, or a figure or image that can "
            f"give a PNG; got {type(display).__name__}."
        )
    encoded = dumps(wire)
    _check_size(len(encoded))
    return encoded


def received(given: Any) -> File:
    """Returns the file that the visitor chose, from the frame's JSON. Raises ValueError."""
    match given:
        case {"name": str(name), "type": str(kind), "data": str(data)}:
            _check_bytes(len(data) * 3 // 4 - data[-2:].count("="))
            return File(name, base64.b64decode(data, validate=True), kind)
    raise ValueError("the file did not arrive whole")


def _is_frame(value: object) -> bool:
    has = dir(type(value))
    return "to_frame" in has or ("to_dict" in has and hasattr(value, "columns"))


def _image(value: Any) -> tuple[str | None, bytes] | None:
    """Returns the title and PNG of a figure or an image, or None for any other value."""
    title, buffer = None, io.BytesIO()
    # These are matplotlib's Axes.
    if not hasattr(value, "savefig") and hasattr(value, "get_figure"):
        value = value.get_figure()
    if hasattr(value, "savefig"):
        value.savefig(buffer, format="png")
        if hasattr(value, "get_suptitle"):
            title = value.get_suptitle() or ", ".join(
                filter(None, (a.get_title() for a in value.axes))
            )
    elif hasattr(value, "save") and hasattr(value, "mode"):  # This is a Pillow image.
        (value.convert("RGB") if value.mode == "CMYK" else value).save(buffer, format="PNG")
    elif hasattr(value, "_repr_png_"):  # This is how a notebook asks an object for a picture.
        buffer.write(value._repr_png_() or b"")
    png = buffer.getvalue()
    return (title or None, png) if png.startswith(_PNG) else None


def _check_columns(owner: str, named: list[str], keys: list[Any], rows: Sequence[Any]) -> None:
    if rows and (missing := [key for key in named if key not in keys]):
        raise ValueError(f"The {owner}'s rows have no column {missing[0]!r}; they have {keys}.")


def _check_repeats(x: str, places: list[Cell], groups: list[Cell] | None) -> None:
    """Raises ValueError if two rows would be drawn at the same place of one series."""
    seen = set()
    for place, group in zip(places, groups or [None] * len(places), strict=True):
        if place is not None and (place, group) in seen:
            advice = (
                f" in the series {group!r:.60}. Add those rows up first."
                if groups
                else ". Give series= the column that tells those rows apart, with stacked=True to "
                "show their total, or add them up first."
            )
            raise ValueError(f"The Chart has several rows where {x!r} is {place!r:.60}{advice}")
        seen.add((place, group))


def _check_numbers(cells: list[Cell], key: object) -> None:
    """Raises ValueError if one of the cells is not a number.

    A number written as a string is accepted, since that is how a Decimal is sent, here and in most
    sites' JSON.
    """
    for value in cells:
        if isinstance(value, bool) or (isinstance(value, str) and not _NUMERAL.fullmatch(value)):
            raise ValueError(f"A Chart's y must hold numbers, but {key!r} has {value!r:.60}.")


def _title(title: object) -> str | None:
    if title is not None and not isinstance(title, str):
        raise TypeError(f"title must be text; got {title!r}.")
    return title or None


def _base64(data: bytes) -> str:
    _check_bytes(len(data))
    return base64.b64encode(data).decode()


def _check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ValueError(f"A file can have at most {MAX_FILE_BYTES:,} bytes; got {size:,}.")


def _check_size(chars: int) -> None:
    if chars > MAX_DISPLAY_CHARS:
        raise ValueError(
            f"A display can have at most {MAX_DISPLAY_CHARS:,} characters as JSON; this one has "
            f"{chars:,} or more. Show fewer rows or columns."
        )

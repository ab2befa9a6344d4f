"""Writes an HTML table as a Markdown table, in which no cell can span rows or columns."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from bs4 import Tag

from .errors import Unreadable
from .tree import whole_number

# Spans let a few bytes of HTML stand for millions of cells, so an article's tables have a limit.
_MAX_CHARACTERS = 4_000_000
_MAX_COLSPAN = 1000
_GROUP_ORDER = {"thead": -1, "tfoot": 1}
_SEPARATOR = " | "


class Tables:
    """Writes the tables of one article."""

    def __init__(self) -> None:
        self._characters = 0

    def markdown(self, table: Tag, texts: Mapping[int, str]) -> str:
        """Returns the table. `texts` has each cell's Markdown, by the `id()` of its element."""
        rows = [row for group in _row_groups(table) for row in self._laid_out(group, texts)]
        if not (rows := [row for row in rows if row]):
            return ""
        width = max(map(max, rows)) + 1
        self._count(sum(width - len(row) for row in rows) * len(_SEPARATOR))
        lines = [[row.get(column, "") for column in range(width)] for row in rows]
        lines.insert(1, ["---"] * width)
        return "\n".join(f"| {_SEPARATOR.join(line)} |" for line in lines)

    def _laid_out(self, group: list[Tag], texts: Mapping[int, str]) -> list[dict[int, str]]:
        """Returns each row's texts, by column.

        A cell is repeated wherever it spans, since a passage may hold only some of the rows.
        """
        grid: list[dict[int, str]] = [{} for _ in group]
        for number, row in enumerate(group):
            column, cells = 0, _own(row, ["td", "th"])
            for cell in cells:
                while column in grid[number]:
                    column += 1
                text = texts[id(cell)].replace("|", r"\|")
                width = min(max(whole_number(cell, "colspan", 1), 1), _MAX_COLSPAN)
                # A cell that is alone in its row is a heading for the rows below, and is said once.
                is_alone = len(cells) == 1 and not grid[number]
                spanned = [text, *["" if is_alone else text] * (width - 1)]
                height = whole_number(cell, "rowspan", 1) or len(group)
                for covered in grid[number : number + max(height, 1)]:
                    self._count(sum(map(len, spanned)) + width * len(_SEPARATOR))
                    covered.update(enumerate(spanned, column))
                column += width
        return grid

    def _count(self, characters: int) -> None:
        self._characters += characters
        if self._characters > _MAX_CHARACTERS:
            raise Unreadable(
                f"its tables come to more than {_MAX_CHARACTERS:,} characters; "
                "check their rowspan and colspan, or split it"
            )


def _row_groups(table: Tag) -> Iterator[list[Tag]]:
    """Yields the head, each body and the foot, as a browser orders them. No span leaves a group."""
    rows = _own(table, ["tr"])
    rows.sort(key=lambda row: _GROUP_ORDER.get(row.parent.name if row.parent else "", 0))
    return (list(group) for _, group in groupby(rows, lambda row: id(row.parent)))


def _own(parent: Tag, names: list[str]) -> list[Tag]:
    """Returns a table's rows or a row's cells, without those of a table inside it."""
    found = []
    for child in parent.children:
        if isinstance(child, Tag) and child.name != "table":
            found += [child] if child.name in names else _own(child, names)
    return found

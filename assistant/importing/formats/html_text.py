"""Turns HTML into Markdown with its headings, lists and tables. Nothing that it links to is fetched."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from assistant.base.text import one_line

if TYPE_CHECKING:
    from bs4 import Tag

UNMARKED = ("a", "img", "b", "strong", "i", "em", "hr")
UNSEEN = (
    "head, script, style, template, noscript, nav, svg, iframe, object, button, select, [hidden], "
    '[style*="display:none"], [style*="display: none"]'
)
# XHTML has these two, which HTML would take for text and for an element that never ends.
_DECLARATION, _EMPTY_ELEMENT = re.compile(r"<\?xml[^<>]*>"), re.compile(r"<(title|script|style)\b([^<>]*)/>")


def as_markdown(html: str) -> str:
    from bs4 import BeautifulSoup
    from markdownify import ATX, MarkdownConverter

    with warnings.catch_warnings(action="ignore"):  # of text that looks like a path, or like XML
        page = BeautifulSoup(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", _DECLARATION.sub("", html)), "lxml")
    for unseen in page.select(UNSEEN):
        unseen.extract()
    for raised in page.find_all("sup"):  # or 10³ would read 103
        raised.insert(0, "^" * raised.get_text()[:1].isdecimal())
    for block in page.select("td p, td br, td li, td div, th p, th br"):  # a cell's text is joined up as it stands
        block.insert_before(" ")
    for table in reversed(page.find_all("table")):
        _flatten(table)
    converter = MarkdownConverter(
        strip=list(UNMARKED), escape_asterisks=False, escape_underscores=False, bullets="-", heading_style=ATX
    )
    return re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(page).replace("\xa0", " ")).strip()


def rows_as_text(header: Sequence[str] | None, rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Spells each row with its columns' names, so that it can be understood wherever the table is cut."""
    for row in rows:
        cells = zip_longest(map(one_line, header or ()), map(one_line, row), fillvalue="")
        # Without names, only its place tells a cell's column.
        text = " | ".join(f"{name}: {value}" if name else value for name, value in cells if value or not header)
        if text.strip(" |"):
            yield text.rstrip(" |").lstrip()


def _flatten(table: "Tag") -> None:
    """Puts a paragraph for each row in a table's place. A table that only lays the page out loses its grid."""
    if table.select_one("h1, h2, h3, blockquote, [data-rows]") or table.get("role") == "presentation":
        for part in (table, *table.find_all(["thead", "tbody", "tr", "td", "th"])):
            part.name = "div"
        table["data-rows"] = ""
        return
    rows = [row.find_all(["td", "th"]) for row in table.find_all("tr")]
    texts = _as_a_grid(rows)
    has_a_header = len(rows) > 1 and len(rows[0]) > 1 and all(cell.name == "th" for cell in rows[0])
    lines = [table.caption.get_text(" ")] if table.caption else []
    lines += rows_as_text(texts[0], texts[1:]) if has_a_header else rows_as_text(None, texts)
    table.clear()
    table.name, table["data-rows"] = "div", ""
    for line in lines:
        (paragraph := table.copy_self()).name = "p"
        paragraph.string = line
        table.append(paragraph)


def _as_a_grid(rows: Sequence[Sequence["Tag"]]) -> list[list[str]]:
    """Repeats a cell in each row that it spans, and leaves room for each column, so that no value slips sideways."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[number]:
                column += 1
            down, across = (_span(cell, name) for name in ("rowspan", "colspan"))
            for spanned in grid[number : number + down]:
                spanned |= dict.fromkeys(range(column, column + across), "") | {column: cell.get_text()}
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid]


def _span(cell: "Tag", name: str) -> int:
    given = str(cell.get(name, ""))
    return max(int(given), 1) if given.isdecimal() and len(given) <= 2 else 1

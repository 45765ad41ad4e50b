"""Reads a table that was saved as CSV. Each row keeps the names of its columns."""

import csv
import io
from collections.abc import Iterator
from statistics import median_high

from assistant.base.errors import InputError
from assistant.importing.days import day_of_name
from assistant.importing.document import LARGEST_TEXT_FILE, Document, Section, pieces
from assistant.importing.files import SourceFile
from assistant.importing.formats.html_text import rows_as_text
from assistant.importing.formats.interface import Context, Format
from assistant.importing.formats.plain import text_of

DELIMITERS, ROWS_LOOKED_AT = "\t;,|", 50


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    text, remarks = text_of(file)
    if text.startswith("sep="):  # a hint for Excel
        text = text.partition("\n")[2]
    try:
        delimiter = max(DELIMITERS, key=lambda each: _evenness(text, each))
        rows = list(_rows(text, delimiter, strict=True))
    except csv.Error as error:
        raise InputError(
            f"it is not a readable table ({error}). Look for a quotation mark that is not closed"
        ) from error
    # A sheet may begin with a title, and a bank's export with a few lines about the account.
    widths = [sum(map(bool, row)) for row in rows[:ROWS_LOOKED_AT]]
    top = next((place for place, width in enumerate(widths) if width + (not rows[place][0]) >= median_high(widths)), 0)
    has_a_header = len(rows) > top + 1 and not any(_is_a_value(cell) for cell in rows[top])
    lines, room = [], 2 * LARGEST_TEXT_FILE
    before, header, body = (rows[:top], rows[top], rows[top + 1 :]) if has_a_header else (rows, None, [])
    for line in (each for some in (rows_as_text(None, before), rows_as_text(header, body)) for each in some):
        if (room := room - len(line)) < 0:
            raise InputError(f"with its columns' names, it is past the limit of {2 * LARGEST_TEXT_FILE:,} characters")
        lines.append(line)
    sections = [Section(piece) for piece in pieces("\n\n".join(lines))]
    yield Document(sections, day_of_name(file.name), remarks=remarks, is_attachment=True)


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    rows = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict and delimiter != "\t"
    )
    return (row for row in rows if any(map(str.strip, row)))


def _evenness(text: str, delimiter: str) -> int:
    """Counts the first rows that the delimiter cuts into the usual number of cells. `csv.Sniffer` trips on "1,50"."""
    widths = [len(row) for row, _ in zip(_rows(text[:100_000], delimiter), range(ROWS_LOOKED_AT), strict=False)]
    return max((widths.count(width) for width in widths if width > 1), default=0)


def _is_a_value(cell: str) -> bool:
    """A year may name a column, and other figures seldom do."""
    digits = sum(map(str.isdecimal, cell))
    return bool(digits) and not any(map(str.isalpha, cell)) and not (digits == len(cell.strip()) == 4)


FORMAT = Format(read, (".csv", ".tsv"))

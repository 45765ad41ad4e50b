"""The form in which every reader returns a file of notes, and the helpers that the readers share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from assistant.base.clock import YEARS
from assistant.base.errors import NOT_UTF8, InputError
from assistant.importing.files import SourceFile, reading
from assistant.language.sentences import passages

LARGEST_TEXT_FILE = 20_000_000
# An edit takes a whole section with it.
SECTION_CHARACTERS = 2000

FENCE = "```"
_SET_OFF = re.compile(r"> ?|\t| {4}")
_PARAGRAPH = re.compile(r"(?<=\n\n)(?=[^\n])")
# Only with the year first, since 03-04-2025 is two different days.
_DAY = re.compile(r"(?<!\d)(\d{4})([-_./ ]?)(\d\d)\2(\d\d)(?:\d{4}|\d{6})?(?!\d)")


@dataclass(frozen=True)
class Section:
    text: str
    heading: str | None = None
    page: int | None = None
    links: tuple[str, ...] = ()
    at: datetime | None = None


@dataclass(frozen=True)
class Document:
    sections: Sequence[Section]
    at: datetime | None = None
    own: bool | None = None  # whether the notes tell of the user's own life; None leaves that to the import
    private: bool = False  # marked private, and so kept from clients


def read_plain(file: SourceFile) -> Document:
    return Document([Section(piece) for piece in pieces(text_of(file))], day_in(file.name))


def text_of(file: SourceFile) -> str:
    with reading():
        text = file.read(LARGEST_TEXT_FILE).decode("utf-8-sig")
    if "\0" in text:
        raise InputError(NOT_UTF8)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def pieces(text: str) -> Iterator[str]:
    """Splits `text` into sections of whole paragraphs where they fit, and else of whole sentences.

    Code or a quotation stays marked as such across a cut.
    """
    piece = ""
    for paragraph in _PARAGRAPH.split(text):
        spans = passages(paragraph) if len(paragraph) > SECTION_CHARACTERS else [(0, len(paragraph))]
        for start, end in spans:
            if len(piece) + end - start > SECTION_CHARACTERS:
                fence, set_off = f"\n{FENCE}" * (piece.count(FENCE) % 2), _SET_OFF.match(piece.rpartition("\n")[2])
                yield from filter(None, [_trimmed(piece) + fence])
                piece = f"{FENCE}\n" if fence else set_off[0] if set_off else ""
            piece += paragraph[start:end]
    yield from filter(None, [_trimmed(piece)])


def day_in(name: str) -> datetime | None:
    """Returns the last date in `name`, as in Journal/2025/2025-03-01.md, or None.

    The time is noon, so that the day is the same in most time zones.
    """
    for year, _, month, day in reversed(_DAY.findall(name)):
        with suppress(ValueError, OSError):
            if int(year) in YEARS:
                return datetime(int(year), int(month), int(day), 12).astimezone()
    return None


def _trimmed(text: str) -> str:
    """Strips blank lines and trailing space, but keeps indentation, which marks code."""
    return text.rstrip().lstrip("\n")

"""Reads a text file, and turns the bytes of any note into text."""

import logging
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from assistant.base.errors import InputError
from assistant.importing.days import day_of_name
from assistant.importing.document import LARGEST_TEXT_FILE, Document, Section, pieces
from assistant.importing.files import SourceFile
from assistant.importing.formats import front_matter
from assistant.importing.formats.interface import Context, Format, Sample

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

WESTERN = "windows-1252"


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    """Reads a note, whose front matter counts as it does in Markdown."""
    text, remarks = text_of(file)
    properties, body = front_matter.split_off(text)
    sections = [
        Section(piece, heading, links=properties.names)
        for heading, part in (("Properties", properties.others), (None, body))
        for piece in pieces(part)
    ]
    at = properties.at or day_of_name(file.name)
    yield Document(sections, at, properties.own, properties.private, (*remarks, *properties.remarks))


def read_verbatim(file: SourceFile) -> Document:
    """Reads any other text, such as code or a table. What looks like front matter stays, and can make it private."""
    text, remarks = text_of(file)
    properties, _ = front_matter.split_off(text)
    sections = [Section(piece) for piece in pieces(text)]
    return Document(sections, private=properties.private, remarks=(*remarks, *properties.remarks))


def text_of(file: SourceFile, limit: int = LARGEST_TEXT_FILE) -> tuple[str, tuple[str, ...]]:
    """Returns the file's text, and a remark if the file is not in Unicode, whose forms alone can be told for sure."""
    return _text_in(file.read(limit))


def unfolded_text_of(file: SourceFile, limit: int) -> tuple[str, tuple[str, ...]]:
    """For calendars and contacts, which may fold a long line in the middle of a character."""
    return _text_in(re.sub(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", file.read(limit)))


def decoded(data: bytes, declared: str | None = None, is_html: bool = False) -> str:
    """For a mail or a page, which may name its encoding."""
    return _decoding(data, declared, is_html).unicode_markup or ""


def _decoding(data: bytes, declared: str | None = None, is_html: bool = False) -> "UnicodeDammit":
    from bs4 import UnicodeDammit

    logging.getLogger("bs4").setLevel(logging.CRITICAL)  # it warns of every empty file
    likely = ["utf-8"] if is_html else ["utf-8", WESTERN]
    return UnicodeDammit(data, [declared] if declared else [], is_html=is_html, user_encodings=likely)


def _text_in(data: bytes) -> tuple[str, tuple[str, ...]]:
    found = _decoding(data)
    text, encoding = found.unicode_markup, found.original_encoding or "utf-8"
    if text is None or "\0" in text or (text and found.contains_replacement_characters):
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8")
    remark = f"it is not UTF-8, and was read as {encoding}. If letters look wrong, save it as UTF-8 and import it again"
    return text.replace("\r\n", "\n").replace("\r", "\n"), (remark,) * bool(text and not encoding.startswith("utf"))


def _recognises(sample: Sample) -> bool:
    return sample.file.suffix in ("", *FORMAT.suffixes)


FORMAT: Format = Format(read, (".txt", ".text"), _recognises, owns_its_suffixes=False)

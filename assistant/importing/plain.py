"""Reads a text file, and turns the bytes of any note into text."""

import logging

from assistant.base.errors import InputError
from assistant.importing import front_matter
from assistant.importing.days import day_of_name
from assistant.importing.document import LARGEST_TEXT_FILE, Document, Section, pieces
from assistant.importing.files import SourceFile

WESTERN = "windows-1252"


def read(file: SourceFile) -> Document:
    """Reads a note, whose front matter counts as it does in Markdown."""
    text, remarks = text_of(file)
    properties, body = front_matter.split_off(text)
    sections = [
        Section(piece, heading, links=properties.names)
        for heading, part in (("Properties", properties.others), (None, body))
        for piece in pieces(part)
    ]
    at = properties.at or day_of_name(file.name)
    return Document(sections, at, properties.own, properties.private, (*remarks, *properties.remarks))


def read_verbatim(file: SourceFile) -> Document:
    """Reads any other text, such as code or a table. What looks like front matter stays, and can make it private."""
    text, remarks = text_of(file)
    properties, _ = front_matter.split_off(text)
    sections = [Section(piece) for piece in pieces(text)]
    return Document(sections, private=properties.private, remarks=(*remarks, *properties.remarks))


def text_of(file: SourceFile) -> tuple[str, tuple[str, ...]]:
    """Returns the file's text, and a remark if the file is not in Unicode, whose forms alone can be told for sure."""
    from bs4 import UnicodeDammit

    logging.getLogger("bs4").setLevel(logging.CRITICAL)  # it warns of every empty file
    decoded = UnicodeDammit(file.read(LARGEST_TEXT_FILE), user_encodings=["utf-8", WESTERN])
    text, encoding = decoded.unicode_markup, decoded.original_encoding or "utf-8"
    if text is None or "\0" in text or (text and decoded.contains_replacement_characters):
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8")
    remark = f"it is not UTF-8, and was read as {encoding}. If letters look wrong, save it as UTF-8 and import it again"
    return text.replace("\r\n", "\n").replace("\r", "\n"), (remark,) * bool(text and not encoding.startswith("utf"))

"""Tells a file's format, by its name where that is clear, and otherwise by how the file begins."""

import json
import re
from typing import Literal

from assistant.importing.files import SourceFile

Format = Literal["transcript", "chats", "markdown", "text", "pdf"]

BY_SUFFIX: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".pdf": "pdf",
}
OF_TEXT = (".txt", ".text")
OF_LINES = (".jsonl", ".ndjson")
LOOKED_AT = 2**16
_OPENS_JSON = re.compile(rb'\s*(?:(?P<array>\[)\s*)?\{\s*"')
_FIELD = re.compile(rb'"(?:(?P<chats>mapping|chat_messages|conversations)|conversation|kind)"\s*:')


def format_of(file: SourceFile, *, named: bool) -> Format | None:
    """Returns the file's format, or None if no reader fits.

    A file that the user `named` is given the benefit of the doubt, so that its reader says what is wrong with it.
    """
    if not file.rereadable:
        return "transcript"
    if file.suffix in BY_SUFFIX:
        return BY_SUFFIX[file.suffix]
    if not (named or file.suffix in (".json", *OF_TEXT, *OF_LINES)):
        return None
    with file.opened() as stream:
        start = stream.read(LOOKED_AT)
    if start.startswith(b"%PDF"):
        return "pdf"
    start = start.decode(json.detect_encoding(start), errors="replace").encode()
    if (opening := _OPENS_JSON.match(start)) and (field := _FIELD.search(start)):
        if field["chats"]:
            return "chats"
        if not opening["array"] and (named or field[0].startswith(b'"conversation"')):
            return "transcript"
    if file.suffix in OF_LINES:
        return "transcript"
    if file.suffix == ".json":
        return "chats" if named or "conversations" in file.name.rpartition("/")[2].lower() else None
    if file.suffix in OF_TEXT:
        return "text"
    if file.suffix:
        return "transcript" if opening else None
    return "transcript" if opening or _FIELD.search(start) else "text"

"""All the formats, and the choice of one for a file."""

from assistant.importing.files import SourceFile
from assistant.importing.formats import (
    calendar,
    chats,
    contacts,
    epub,
    jsonl,
    mail,
    markdown,
    pdf,
    picture,
    plain,
    recording,
    spreadsheet,
    telegram,
    web_page,
    whatsapp,
    word,
)
from assistant.importing.formats.interface import Format, Sample

# The first that recognises a file reads it.
FORMATS: tuple[Format, ...] = tuple(
    module.FORMAT
    for module in (
        *(pdf, picture, recording, word, epub, calendar, contacts, web_page, mail, whatsapp),
        *(telegram, chats, jsonl, markdown, spreadsheet, plain),
    )
)
SUFFIXES = frozenset({"", ".zip"}.union(*(each.suffixes for each in FORMATS)))
READABLE = (
    "It reads chat exports, mail, calendars, contacts, Markdown, text, PDF, Word, EPUB, web pages, CSV, JSON Lines, "
    "pictures and recordings"
)


def format_of(file: SourceFile, *, named: bool) -> Format | None:
    """Returns None if no format fits. In a folder, a file is looked into only if its ending may be a format's."""
    if not file.rereadable:
        return jsonl.FORMAT
    possible = [each for each in FORMATS if file.suffix in each.suffixes]
    if owner := next((each for each in possible if each.owns_its_suffixes), None):
        return owner
    possible += [each for each in FORMATS if each.may_lack_a_suffix and not file.suffix]
    sample = Sample(file, named)
    return next((each for each in (FORMATS if named else possible) if each.recognises(sample)), None)

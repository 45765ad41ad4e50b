"""Reads a file as material for one message. The model reads slowly, so it gets only some parts of a long file."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from assistant.base.errors import InputError
from assistant.importing.document import Document
from assistant.importing.files import SourceFile, files_in
from assistant.importing.formats import plain
from assistant.importing.formats.interface import Context
from assistant.importing.formats.registry import format_of
from assistant.importing.reports import ImportRequest
from assistant.language.sentences import passages
from assistant.language.terms import terms
from assistant.memory.keywords import KeywordIndex
from models.senses import Senses
from storage.records import Origin, Place

# For a question, and for a summary, which chat reads in parts.
SHOWN_CHARACTERS, FOR_A_SUMMARY = 3000, 900_000


class Attachment(Struct, frozen=True):
    text: str  # each part under the name of its place
    whole: bool
    importable: bool
    private: bool  # the file is marked private, and so kept from clients
    remarks: tuple[str, ...] = ()


def attachment_of(
    path: Path, request: str, senses: Senses, is_private: Callable[[SourceFile, Document], bool], in_full: bool = False
) -> Attachment:
    """Returns the parts of a file that best match `request`, in the file's order."""
    try:
        file, document, importable = _read(path, senses)
    except InputError as error:
        raise InputError(f"{path} cannot be attached: {str(error).rstrip('.')}.") from error
    parts = [(one, one.text[start:end]) for one in document.sections for start, end in passages(one.text)]
    index = KeywordIndex()
    for section, text in parts:
        index.append(terms(f"{section.heading or ''} {text}"))
    chosen, room = [], FOR_A_SUMMARY if in_full else SHOWN_CHARACTERS
    for number in (-index.scores(set(terms(request)))).argsort(kind="stable").tolist():
        if (room := room - len(parts[number][1])) < 0:
            break
        chosen.append(number)
    text, above = "", None
    for section, words in map(parts.__getitem__, sorted(chosen)):
        if section is not above:
            text = f"{text.rstrip()}\n\n[{Place(file.path, file.name, section.heading, section.page)}]\n"
        text, above = text + words, section
    private = document.private or is_private(file, document)
    remarks = tuple(f"{file.name}: {remark}." for remark in document.remarks)
    return Attachment(text.strip(), len(chosen) == len(parts), importable, private, remarks)


def _read(path: Path, senses: Senses) -> tuple[SourceFile, Document, bool]:
    with files_in(path) as found:
        files = found.files
        if found.is_collection or not files[0].rereadable:
            raise InputError("it is not a single file. Import it instead")
        format_ = format_of(files[0], named=True)
        if format_ and format_.needs and (lack := senses.lack_of(format_.needs)):
            raise InputError(f"to read it, first {lack}")
        if importable := bool(format_ and format_.gives_notes):
            assert format_
            contents = format_.read(files[0], Context(ImportRequest(str(path)), senses, Origin("imported")))
            [document] = (each for each in contents if isinstance(each, Document))
        else:  # any other text, such as code
            document = plain.read_verbatim(files[0])
    if not document.sections:
        raise InputError("it is empty")
    return files[0], document, importable

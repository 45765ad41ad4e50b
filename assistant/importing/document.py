"""The form in which every reader returns a file of notes, and the helpers that the readers share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from assistant.language.sentences import passages
from storage.records import Original

LARGEST_TEXT_FILE = 20_000_000
# An edit takes a whole section with it.
SECTION_CHARACTERS = 2000

FENCE = "```"
_SET_OFF = re.compile(r"> ?|\t| {4}")
_PARAGRAPH = re.compile(r"(?<=\n\n)(?=[^\n])")


@dataclass(frozen=True)
class Section:
    text: str
    heading: str | None = None
    page: int | None = None
    links: tuple[str, ...] = ()
    at: datetime | None = None
    original: Original | None = None


@dataclass(frozen=True)
class Document:
    sections: Sequence[Section]
    at: datetime | None = None
    own: bool | None = None  # whether the notes tell of the user's own life; None leaves that to the import
    private: bool = False  # marked private, and so kept from clients
    remarks: Sequence[str] = ()  # what the user should know about how the file was read
    left_out: Mapping[str, int] = field(default_factory=dict)  # a count for each kind of part
    is_attachment: bool = False  # among a journal's files, it is not taken for the user's own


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


def _trimmed(text: str) -> str:
    """Strips blank lines and trailing space, but keeps indentation, which marks code."""
    return text.rstrip().lstrip("\n")

"""Reads the text of a PDF, page by page. A page without any is taken for a scan."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from assistant.base.errors import InputError
from assistant.importing.days import day_of_name
from assistant.importing.document import LARGEST_TEXT_FILE, Document, Section, pieces
from assistant.importing.files import SourceFile
from assistant.importing.formats.interface import Context, Format, damage_reported
from assistant.importing.formats.picture import digest_of
from assistant.importing.formats.receipts import with_its_total
from models.catalogue import PICTURES
from storage.records import Original

LARGEST_FILE = 200_000_000
MOST_PAGES, MOST_SCANNED = 5000, 200
MOST_MIXED = 0.03
_OF_ANOTHER_SCRIPT, _INVISIBLE_TEXT = re.compile(r"[\u0370-\u06ff]"), re.compile(rb"\b3\s+Tr\b")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | {0: ""}


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    data = file.read(LARGEST_FILE)
    with damage_reported("PDF"):
        sections, pages, garbled = _sections(data)
        blank = sorted(set(range(1, pages + 1)) - {section.page for section in sections})
        lack = context.senses.lack_of(PICTURES.name) if blank or garbled else None
        if (blank or garbled) and not lack:
            scanned = _scanned(data, sorted([*blank, *garbled])[:MOST_SCANNED], context)
            read_anew = {section.page for section in scanned}
            kept = (section for section in sections if section.page not in read_anew)
            sections = sorted([*kept, *scanned], key=lambda section: section.page or 0)
    advice = (
        f". For a scan, {lack}" if lack else f". OCR reads at most {MOST_SCANNED} pages" * bool(blank[MOST_SCANNED:])
    )
    if not sections:
        raise InputError(f"it has no text{advice}")
    blank = sorted(set(blank) - {section.page for section in sections})
    remarks = [f"there is no text on page{'s' * (len(blank) > 1)} {_as_ranges(blank)}{advice}"] * bool(blank)
    left_out = {"pages without text": len(blank)}
    yield Document(sections, day_of_name(file.name), remarks=remarks, left_out=left_out, is_attachment=True)


def _scanned(data: bytes, pages: list[int], context: Context) -> Sequence[Section]:
    from models.pictures import page_of_pdf

    original = Original("picture", digest_of(data))
    if known := context.read_before(original.uid):
        return known
    if context.request.dry_run:
        return [Section("(a scan)", page=page) for page in pages]
    texts = ((page, with_its_total(context.senses.ocr.text_in(page_of_pdf(data, page)))) for page in pages)
    return [Section(piece, page=page, original=original) for page, text in texts for piece in pieces(text)]


def _as_ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _sections(data: bytes) -> tuple[list[Section], int, list[int]]:
    """Returns the sections, the number of pages, and the pages that a scanner has read badly."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # pypdf's warnings quote the file
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError("it has a password. Save a copy without one")
    if len(reader.pages) > MOST_PAGES:
        raise InputError(f"it has more than the limit of {MOST_PAGES:,} pages")
    sections: list[Section] = []
    garbled, room = [], LARGEST_TEXT_FILE
    for number, page in enumerate(reader.pages, 1):
        text = page.extract_text().translate(_LIGATURES).encode(errors="replace").decode()
        if (room := room - len(text)) < 0:
            raise InputError(f"its text is longer than the limit of {LARGEST_TEXT_FILE:,} characters")
        sections += (Section(piece, page=number) for piece in pieces(text))
        if _mixes_scripts(text) and _INVISIBLE_TEXT.search(getattr(page.get_contents(), "get_data", bytes)()):
            garbled.append(number)
    return sections, len(reader.pages), garbled


def _mixes_scripts(text: str) -> bool:
    """A scanner that guesses at every alphabet puts Arabic or Greek signs into Latin words and figures."""
    words = text.split()
    mixed = (word for word in words if _OF_ANOTHER_SCRIPT.search(word) and re.search(r"[A-Za-z0-9]", word))
    return sum(1 for _ in mixed) > MOST_MIXED * len(words)


FORMAT = Format(read, (".pdf",), lambda sample: sample.start.startswith(b"%PDF"))

"""Reads the text of a PDF, page by page."""

import io
import logging
import unicodedata
from itertools import groupby

from assistant.base.errors import InputError
from assistant.importing.days import day_of_name
from assistant.importing.document import LARGEST_TEXT_FILE, Document, Section, pieces
from assistant.importing.files import SourceFile

LARGEST_FILE = 200_000_000
MOST_PAGES = 5000
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | {0: ""}


def read(file: SourceFile) -> Document:
    data = file.read(LARGEST_FILE)
    try:
        sections, pages = _sections(data)
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise almost anything in pypdf
        raise InputError(f"it is not a readable PDF ({type(error).__name__})") from error
    if not sections:
        raise InputError("it has no text. If it is a scan, run OCR on it first")
    blank = sorted(set(range(1, pages + 1)) - {section.page for section in sections})
    remark = f"there is no text on page{'s' * (len(blank) > 1)} {_as_ranges(blank)}. For a scan, run OCR on it first"
    return Document(
        sections, day_of_name(file.name), remarks=[remark] * bool(blank), left_out={"pages without text": len(blank)}
    )


def _as_ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _sections(data: bytes) -> tuple[list[Section], int]:
    """Returns the sections, and the number of pages."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # pypdf's warnings quote the file
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError("it has a password. Save a copy without one")
    if len(reader.pages) > MOST_PAGES:
        raise InputError(f"it has more than the limit of {MOST_PAGES:,} pages")
    sections: list[Section] = []
    room = LARGEST_TEXT_FILE
    for number, page in enumerate(reader.pages, 1):
        text = page.extract_text().translate(_LIGATURES).encode(errors="replace").decode()
        if (room := room - len(text)) < 0:
            raise InputError(f"its text is longer than the limit of {LARGEST_TEXT_FILE:,} characters")
        sections += (Section(piece, page=number) for piece in pieces(text))
    return sections, len(reader.pages)

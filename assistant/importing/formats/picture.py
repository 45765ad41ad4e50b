"""Reads the text in a photo, a screenshot or a scan. One with little text is described as well, mostly in sleep."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from assistant.base.clock import YEARS, spell_day
from assistant.base.errors import InputError
from assistant.importing.days import day_of_name
from assistant.importing.document import Document, Section, pieces
from assistant.importing.files import SourceFile
from assistant.importing.formats.interface import Context, Format, Sample, damage_reported
from assistant.importing.formats.receipts import with_its_total
from models.catalogue import PICTURES
from storage.records import Original

LARGEST_FILE, MOST_PAGES = 100_000_000, 100
LITTLE_TEXT = 8  # words
GUESS = "A guess at what it shows: {}"
_MARK = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei[cx]|mif1|avif)", re.DOTALL
)


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    data = file.read(LARGEST_FILE)
    uid = digest_of(data)
    yield Document(context.read_before(uid) or _sections(file, data, uid, context), is_attachment=True)


def digest_of(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def _sections(file: SourceFile, data: bytes, uid: str, context: Context) -> list[Section]:
    from models import pictures

    with damage_reported("picture"), pictures.opened(data) as picture:
        taken, count = _time_of(*pictures.taken_at(picture)) or day_of_name(file.name), pictures.pages_in(picture)
        if count > MOST_PAGES:
            raise InputError(f"it has more than the limit of {MOST_PAGES} pages")
        opening = f"The picture {file.name.rpartition('/')[2]}" + (f", taken on {spell_day(taken)}." if taken else ".")
        if context.request.dry_run:
            return [Section(opening, at=taken)]
        texts = [with_its_total(context.senses.ocr.text_in(page)) for page in pictures.pages_of(picture)]
        if len(" ".join(texts).split()) >= LITTLE_TEXT:
            numbered = ((number if count > 1 else None, text) for number, text in enumerate(texts, 1))
            original = Original("picture", uid)
            return [
                Section(one, page=page, at=taken, original=original) for page, text in numbered for one in pieces(text)
            ]
        words = " ".join(" ".join(texts).split())
        parts = [opening, f"It says: {words}" * bool(words)]
        # Sleep could not get at a picture in a zip, and one that is named alone is wanted now.
        if is_wanted_now := context.is_named or not file.is_on_disk:
            parts.append(GUESS.format(context.senses.describer.described(next(pictures.pages_of(picture)))))
    original = Original("picture" if is_wanted_now else "undescribed picture", uid)
    return [Section("\n\n".join(filter(None, parts)), at=taken, original=original)]


def _time_of(clock: str, offset: str) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        taken = datetime.fromisoformat(clock.replace(":", "-", 2) + offset)
        return (taken if taken.tzinfo else taken.astimezone()) if taken.year in YEARS else None
    return None


def _recognises(sample: Sample) -> object:
    return _MARK.match(sample.start)


SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif")
FORMAT = Format(read, SUFFIXES, _recognises, needs=PICTURES.name)

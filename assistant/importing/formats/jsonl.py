"""Reads JSON Lines: transcripts, and Dormouse's own exports."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec

from assistant.base.clock import has_offset, parse_time
from assistant.base.errors import InputError
from assistant.base.json_lines import numbered_lines, parse_object
from assistant.base.schedules import require_sound
from assistant.base.text import checked
from assistant.importing.files import SourceFile
from assistant.importing.formats.chats import FIELD, JSON_SUFFIXES, OPENS_JSON
from assistant.importing.formats.interface import Context, Format, Line, Sample, Transcript, damage_reported
from assistant.importing.formats.json_stream import json_text
from assistant.importing.reports import WITHOUT_TEXT, Tally
from storage.records import KINDS, Note, Origin, Record

LARGEST_FILE = 2_000_000_000
TOO_LARGE = f"it is larger than the limit of {LARGEST_FILE:,} bytes. Split it up"
NAMES = ("id", "conversation", "ref")


def read(file: SourceFile, context: Context) -> Iterator[Transcript]:
    if file.size > LARGEST_FILE:
        raise InputError(TOO_LARGE)
    with file.opened() as stream, json_text(stream) as text:
        lines = read_lines(text, context.origin, context.tally)
    yield Transcript(lines)


def read_lines(file: IO[str], origin: Origin, tally: Tally) -> list[Line]:
    """Returns the file's records, and counts those without text. A record that names no origin gets `origin`."""
    lines: list[Line] = []
    size = blank = 0  # the size is counted here, since a pipe does not tell it
    for number, line in numbered_lines(file):
        if (size := size + len(line)) > LARGEST_FILE:
            raise InputError(TOO_LARGE)
        try:
            fields = parse_object(line)
            # A line with no `text` at all is refused, since its words may stand under another name.
            if (text := fields.get("text", 0)) is None or (isinstance(text, str) and not text.strip()):
                blank += 1
            else:
                lines.append(Line(_record(fields, origin), not has_offset(str(fields["at"]))))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
    tally.skipped[WITHOUT_TEXT] += blank
    return lines


def _record(fields: dict[str, Any], origin: Origin) -> Record:
    given = {name: value for name, value in fields.items() if value is not None}
    given |= {name: str(given[name]) for name in NAMES if type(given.get(name)) is int}
    if not given.get("id"):
        given.pop("id", None)
    if "at" in given:
        given["at"] = parse_time(str(given["at"]))
    if given.setdefault("kind", "message") not in KINDS:
        raise InputError(f"`kind` must be one of {', '.join(KINDS)}")
    if given.get("role", "user") not in ("user", "assistant"):
        raise InputError(f"`role` must be user or assistant, not {str(given['role'])[:40]!r}")
    try:
        record: Record = msgspec.convert({"origin": origin} | given, Record)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from error
    checked(record.text)
    if isinstance(record, Note) and record.original and record.original.schedule:
        with damage_reported("schedule"):
            require_sound(record.original.schedule)
    return record


def _recognises(sample: Sample) -> object:
    suffix, opening, field = sample.file.suffix, OPENS_JSON.match(sample.text), FIELD.search(sample.text)
    if opening and field and not opening["array"] and (sample.is_named or field[0].startswith('"conversation"')):
        return True
    if suffix in JSON_SUFFIXES:
        return suffix in (".jsonl", ".ndjson")
    return opening or (field and not suffix)


FORMAT = Format(read, JSON_SUFFIXES, _recognises, owns_its_suffixes=False, gives_notes=False)

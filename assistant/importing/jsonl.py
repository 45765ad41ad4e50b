"""Reads JSON Lines: transcripts, and Dormouse's own exports."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec

from assistant.base.clock import parse_time
from assistant.base.errors import InputError
from assistant.base.json_lines import numbered_lines, parse_object
from assistant.base.text import checked
from storage.records import KINDS, Origin, Record

LARGEST_FILE = 2_000_000_000
TOO_LARGE = f"it is larger than the limit of {LARGEST_FILE:,} bytes. Split it up"
NAMES = ("id", "conversation", "ref")


def read_records(file: IO[str], origin: Origin) -> Iterator[Record]:
    """Yields the file's records, except any with blank text. A record that names no origin gets `origin`."""
    size = 0  # counted here, since a pipe does not tell its size
    for number, line in numbered_lines(file):
        if (size := size + len(line)) > LARGEST_FILE:
            raise InputError(TOO_LARGE)
        try:
            fields = parse_object(line)
            if not (isinstance(text := fields.get("text"), str) and not text.strip()):
                yield _record(fields, origin)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error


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
    return record

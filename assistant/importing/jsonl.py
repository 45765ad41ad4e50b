"""JSON Lines: transcripts, and Dormouse's own exports."""

import re
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from assistant.base.clock import parse_time
from assistant.base.errors import NOT_UTF8, InputError
from assistant.language.sentences import checked
from storage.records import KINDS, Origin, Record

# Room for the longest text with every character escaped.
LONGEST_LINE = 16_000_000
DEEPEST_NESTING = 100
LARGEST_FILE = 2_000_000_000
TOO_LARGE = f"it is larger than the limit of {LARGEST_FILE:,} bytes. Split it up"
_NOT_UTF8_TEXT = re.compile("[\0\udc80-\udcff]")
NAMES = ("id", "conversation", "ref")


def read_records(file: IO[str], origin: Origin) -> Iterator[Record]:
    """A record that does not say where it came from gets `origin`. Messages without text are passed over."""
    size = 0  # a pipe does not tell its own
    for number, line in numbered_lines(file):
        if (size := size + len(line)) > LARGEST_FILE:
            raise InputError(TOO_LARGE)
        try:
            fields = parse_object(line)
            if not (isinstance(text := fields.get("text"), str) and not text.strip()):
                yield _record(fields, origin)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error


def numbered_lines(file: IO[str]) -> Iterator[tuple[int, str]]:
    """Open `file` with errors="surrogateescape", so that bad bytes are reported with their line."""
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters")
        if line.strip():
            yield number, line


def parse_object(line: str) -> dict[str, Any]:
    if _NOT_UTF8_TEXT.search(line):
        raise InputError(NOT_UTF8)
    try:
        # Files joined with `cat` keep their byte-order marks.
        fields = msgspec.json.decode(line.removeprefix("\ufeff"), type=dict[str, Any])
        _refuse_deep_nesting(fields)
    except msgspec.DecodeError as error:
        raise InputError(f"each line must hold one whole JSON object ({error})") from error
    except RecursionError as error:
        raise InputError(f"it is nested deeper than the limit of {DEEPEST_NESTING} levels") from error
    return fields


def _refuse_deep_nesting(value: dict[str, Any] | list[Any], depth: int = 1) -> None:
    if depth > DEEPEST_NESTING:
        raise RecursionError
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, dict | list):
            _refuse_deep_nesting(item, depth + 1)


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

"""Reads JSON Lines within limits on length and depth."""

import re
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from assistant.base.errors import NOT_UTF8, InputError
from assistant.base.json_numbers import NonNumbers

# Room for the longest text with every character escaped.
LONGEST_LINE = 16_000_000
DEEPEST_NESTING = 100
_NOT_UTF8_TEXT = re.compile("[\0\udc80-\udcff]")


def numbered_lines(file: IO[str]) -> Iterator[tuple[int, str]]:
    """Yields each line that is not blank, with its number.

    Open `file` with errors="surrogateescape", so that bad bytes are reported with their line.
    """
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
        fields = msgspec.json.decode(NonNumbers().nulled(line.removeprefix("\ufeff")), type=dict[str, Any])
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

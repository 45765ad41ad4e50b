"""Reads the conversations in a JSON file of any size, one at a time."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any, cast

import ijson

from assistant.base.errors import NOT_UTF8, InputError
from assistant.base.json_numbers import WITHIN_A_NON_NUMBER, NonNumbers

CHUNK = 2**20
LONGEST_VALUE = 32_000_000
LARGEST_CONVERSATION = 100_000_000
BYTES_OF_A_VALUE = 100  # what a value takes in Python, beside its characters
DEEPEST = 10_000

# A noncharacter that stands in for a byte that is not UTF-8, so that only the conversation with the byte fails.
BAD_BYTE = "\ufdd1"
NOT_TEXT = "\udc80"  # takes the place of a string with such a byte, since the parser never gives it

_UNDECODED = re.compile("[\udc80-\udcff]")
Events = Iterator[tuple[str, Any]]
_OPENING, _CLOSING = ("start_map", "start_array"), ("end_map", "end_array")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)


def json_text(stream: IO[bytes]) -> io.TextIOWrapper:
    """Opens JSON in any encoding that JSON may have. Bytes that are not UTF-8 become lone surrogates."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream))
    return io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), errors="surrogateescape")


def conversations_in(stream: IO[bytes]) -> Iterator[Any]:
    """Yields the conversations of an array, of an array under `conversations`, or of a single object.

    A conversation that cannot be used is yielded as an InputError.
    """
    # `basic_parse` gives events without paths, since the paths of deep nesting would exhaust the memory.
    feed = _Feed(stream)
    events: Events = feed.watching(ijson.basic_parse(feed, buf_size=CHUNK, multiple_values=True))
    try:
        for event, _ in events:
            if event == "start_array":
                yield from _items(events)
            elif event == "start_map":
                yield from _in_object(events)
            else:
                raise InputError("it holds no conversations")
    except (ijson.JSONError, ArithmeticError, ValueError) as error:
        if feed.met_bad_bytes:
            raise InputError(NOT_UTF8) from error
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"its JSON is broken or cut short ({cause})") from error


def _items(events: Events) -> Iterator[Any]:
    for event, value in events:
        if event == "end_array":
            return
        yield _built(event, value, events)


def _in_object(events: Events) -> Iterator[Any]:
    """Yields the items under the object's `conversations` or, if that key never shows, the object itself."""
    wraps, depth = False, 1
    single = _Builder()
    single.take("start_map", None)
    for event, value in events:
        if depth == 1 and (event, value) == ("map_key", "conversations"):
            if next(events)[0] != "start_array":
                raise InputError("its `conversations` is not a list")
            wraps = True
            yield from _items(events)
        elif not (depth := single.take(event, value)):
            break
    if not wraps:
        yield single.result


def _built(event: str, value: Any, events: Events) -> Any:
    builder = _Builder()
    while builder.take(event, value):
        event, value = next(events)
    return builder.result


class _Builder:
    """Builds one JSON value from the parser's events. Once the value is too large, only looks for its end."""

    def __init__(self) -> None:
        self._builder = ijson.ObjectBuilder()
        self._room, self._depth = LARGEST_CONVERSATION, 0
        self._has_bad_bytes = False

    def take(self, event: str, value: Any) -> int:
        """Adds an event to the value. Returns the depth, which is 0 at the value's end."""
        self._room -= BYTES_OF_A_VALUE
        if event in ("string", "map_key"):
            self._room -= len(value)
            self._has_bad_bytes |= value == NOT_TEXT
        if self._room >= 0:
            self._builder.event(event, value)
        self._depth += (event in _OPENING) - (event in _CLOSING)
        if self._depth > DEEPEST:
            raise InputError(f"it is nested deeper than the limit of {DEEPEST:,} levels")
        return self._depth

    @property
    def result(self) -> Any:
        if self._room < 0:
            return InputError(f"it is larger than the limit of {LARGEST_CONVERSATION:,} bytes")
        value = InputError(NOT_UTF8) if self._has_bad_bytes else self._builder.value
        self._builder.containers.clear()  # they refer back to the builder, and would keep the value alive
        del self._builder.value
        return value


class _Feed:
    """The stream that the parser reads, with bad bytes, lone surrogates and `NaN` replaced.

    Exports have half an emoji where a text was cut, which would stop the parser.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._text = json_text(stream)
        self._non_numbers = NonNumbers()
        self._unparsed = 0
        self.met_bad_bytes = False

    def watching(self, events: Events) -> Events:
        for event, value in events:
            self._unparsed = 0
            is_spoilt = self.met_bad_bytes and isinstance(value, str) and BAD_BYTE in value
            yield event, NOT_TEXT if is_spoilt else value

    def read(self, size: int) -> bytes:
        parts = [self._more(size)]
        while "\\" in parts[-1][-6:] or parts[-1].endswith(WITHIN_A_NON_NUMBER):  # never stop within either
            parts.append(self._more(4096))
        text = self._non_numbers.nulled("".join(parts))
        if _SURROGATE.search(text):
            text = _ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
        try:
            return text.encode()
        except UnicodeEncodeError:
            self.met_bad_bytes = True
            return _UNDECODED.sub(BAD_BYTE, text).encode()

    def _more(self, size: int) -> str:
        self._unparsed += size
        if self._unparsed > LONGEST_VALUE + 2 * CHUNK:
            raise InputError(f"it has a value that is longer than the limit of {LONGEST_VALUE:,} characters")
        return self._text.read(size)

"""A sealed row behind a mark, its id and its length, so that it can be found in a file that LanceDB gives up on."""

import re
import secrets
import struct
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from storage.keys import Keys
from storage.rows import Row
from storage.sealing import seal, unseal

MARK = b"DMrw"
_HEADER = struct.Struct(">4s16sI")
_decoder = msgspec.json.Decoder(Row)


class Frame(NamedTuple):
    id: bytes
    data: bytes


def framed(row: Row, keys: Keys) -> Frame:
    row_id = secrets.token_bytes(16)
    box = seal(keys.data, msgspec.json.encode(row), _label(row_id, keys))
    return Frame(row_id, _HEADER.pack(MARK, row_id, len(box)) + box)


def unframed(frame: Frame, keys: Keys) -> Row | None:
    """None if it was altered, or does not belong to its id."""
    header, box = frame.data[: _HEADER.size], frame.data[_HEADER.size :]
    data = header == _HEADER.pack(MARK, frame.id, len(box)) and unseal(keys.data, box, _label(frame.id, keys))
    return _decoder.decode(data) if data else None


def frames_in(data: bytes) -> Iterator[Frame]:
    """All that look like one. Only opening it tells."""
    for start in (mark.start() for mark in re.finditer(MARK, data)):
        if start + _HEADER.size <= len(data):
            _, row_id, length = _HEADER.unpack_from(data, start)
            yield Frame(row_id, data[start : start + _HEADER.size + length])


def _label(row_id: bytes, keys: Keys) -> str:
    return keys.label(f"row/{row_id.hex()}")

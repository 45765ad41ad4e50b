"""Carries the marks of private folders, files and conversations through an export, as one checkpoint."""

from collections.abc import Iterable, Sequence

import msgspec

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.memory.checkpoints import checkpoint_id
from assistant.memory.privacy import PRIVATE_SOURCES
from assistant.memory.store import Memory
from storage.records import Checkpoint, Record, of_kind


def with_marks(records: Sequence[Record], memory: Memory) -> list[Record]:
    """Returns `records`, and a checkpoint with the vault's marks if there are any."""
    with memory.vault() as vault:
        state = (vault.get_blob(PRIVATE_SOURCES) or b"[]").decode()
    if not msgspec.json.decode(state):
        return list(records)
    at = max((record.at for record in records), default=now())  # so that the same memory gives the same export
    return [*records, Checkpoint(id=checkpoint_id(PRIVATE_SOURCES, ""), text=PRIVATE_SOURCES, at=at, state=state)]


def carries_marks(record: Record) -> bool:
    return isinstance(record, Checkpoint) and record.text == PRIVATE_SOURCES


def marks_in(records: Iterable[Record]) -> set[str]:
    carriers = of_kind(filter(carries_marks, records), Checkpoint)
    try:
        return {mark for carrier in carriers for mark in msgspec.json.decode(carrier.state, type=list[str])}
    except msgspec.DecodeError as error:
        raise InputError(f"the `state` of its checkpoint `{PRIVATE_SOURCES}` is not a JSON array of strings") from error

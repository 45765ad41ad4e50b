"""Marks in the vault of how far a step of sleep, or an import, has come."""

from collections.abc import Iterable

from assistant.base.clock import now
from assistant.memory.readable import Readable
from storage.records import Checkpoint, Record, digest


def checkpoint(step: str, key: str, records: Iterable[Record], state: str = "") -> Checkpoint:
    """Makes a checkpoint which, once saved, supersedes the last checkpoint with the same step and key."""
    sources = tuple(record.id for record in records)
    return Checkpoint(id=checkpoint_id(step, key), text=step, at=now(), sources=sources, state=state)


def checkpoint_id(step: str, key: str) -> str:
    return digest([step, key])


def state_of(memory: Readable, step: str, key: str) -> str | None:
    """Returns the state saved for this step and key, or None if there is no such checkpoint."""
    mark = memory.get(checkpoint_id(step, key))
    return mark.state if isinstance(mark, Checkpoint) else None

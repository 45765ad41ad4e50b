"""Gives vectors to the records that were saved without."""

from collections.abc import Iterator, Sequence
from functools import partial

from assistant.memory import Memory
from assistant.sleep.task import Task, Workbench
from storage.records import Record

CHARACTERS_AT_ONCE = 12_000


def pending(memory: Memory) -> list[Task]:
    return [partial(_embed, batch) for batch in batches(memory.lacking_vectors())]


def batches(records: Sequence[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(record.text)
        if characters >= CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _embed(records: Sequence[Record], bench: Workbench) -> list[Record]:
    bench.memory.add_vectors(records, bench.stop)
    return []

"""Gives vectors to the records that were saved without, or whose vectors are another embedder's."""

from collections.abc import Iterator, Sequence
from functools import partial

from assistant.sleep.task import Task, Workbench
from storage.records import Record

CHARACTERS_AT_ONCE = 12_000


def pending(bench: Workbench) -> list[Task]:
    return [
        Task(f"embed {batch[0].id}", batch[:1], partial(bench.memory.add_vectors, batch))
        for batch in batches(bench.memory.lacking_vectors())
    ]


def batches(records: Sequence[Record]) -> Iterator[list[Record]]:
    """The newest first."""
    batch: list[Record] = []
    characters = 0
    for record in sorted(records, key=lambda record: record.at, reverse=True):
        batch.append(record)
        characters += len(record.text)
        if characters >= CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch

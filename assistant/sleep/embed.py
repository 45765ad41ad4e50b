"""Gives vectors to the records that were saved without any, or whose vectors came from another embedder."""

from functools import partial

from assistant.memory.vectors import batches
from assistant.sleep.task import SleepContext, Task


def pending(context: SleepContext) -> list[Task]:
    return [
        Task(f"embed {batch[0].id}", batch[:1], partial(context.memory.add_vectors, batch))
        for batch in batches(context.memory.lacking_vectors())
    ]

"""Erases messages that are older than the retention period, if the user has set such a period."""

from datetime import timedelta
from functools import partial

from assistant.base.clock import now
from assistant.memory.facts import REMEMBERED
from assistant.sleep.task import SleepContext, Task
from storage.records import Message, Note, Reminder, digest


def pending(context: SleepContext) -> list[Task]:
    days = context.settings.memory.retention_days
    if days is None:
        return []
    limit = now() - timedelta(days=days)
    needed = {id_ for kind in (Note, Reminder) for record in context.memory.live(kind) for id_ in record.sources}
    old = [
        said
        for said in context.memory.all(Message)
        if said.at < limit and said.conversation != REMEMBERED and said.id not in needed
    ]
    ids = [message.id for message in old]
    return [Task(f"expire {digest(ids)}", old[:1], partial(context.forget, ids))] if old else []

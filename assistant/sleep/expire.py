"""Erases messages that have been in the vault for longer than the retention period, if the user has set one."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from assistant.base.clock import now
from assistant.memory.checkpoints import checkpoint, checkpoint_id
from assistant.memory.facts import REMEMBERED
from assistant.memory.receipts import receipts_in
from assistant.sleep.task import SleepContext, Task
from storage.records import Checkpoint, Message, Note, Reminder, digest

STEP = "expire"


def pending(context: SleepContext) -> list[Task]:
    """Returns a task for the messages that are due. An imported message counts from when it last came in."""
    memory, days = context.memory, context.settings.memory.retention_days
    if days is None:
        return []
    limit = now() - timedelta(days=days)
    spared = {id_ for kind in (Note, Reminder) for record in memory.live(kind) for id_ in record.sources}
    for receipt in receipts_in(memory.all(Checkpoint)).values():
        if receipt.origin.at and receipt.origin.at >= limit:
            spared |= receipt.added | receipt.shared
    old = [
        said
        for said in memory.all(Message)
        if max(said.at, said.origin.at or said.at) < limit and said.conversation != REMEMBERED and said.id not in spared
    ]
    # An import that did not keep its time counts from the first sleep that finds anything old.
    if old and not (begun := memory.get(checkpoint_id(STEP, ""))):
        return [Task(STEP, old[:1], partial(memory.save, [checkpoint(STEP, "", [])]))]
    old = [said for said in old if said.origin.via != "imported" or said.origin.at or (begun and begun.at < limit)]
    ids = [message.id for message in old]
    return [Task(f"{STEP} {digest(ids)}", old[:1], partial(_expire, context, ids, days))] if old else []


def _expire(context: SleepContext, ids: Sequence[str], days: int) -> None:
    """Erases the messages, and writes a line in the journal that holds only their number."""
    before = [message.id for message in context.memory.all(Message)]
    context.forget(ids)
    count = sum(not context.memory.get(id_) for id_ in before)
    why = f"Erased {count:,} old message{'s' * (count != 1)}, since `memory.retention_days` is {days}."
    line = context.change("expired", why, checkpoint_id(STEP, ""), count=count)
    context.memory.save([line])  # not `commit`, which a key press could stop
    context.committed.append(line)

"""Starts a rebuild: drops what sleep made, and keeps the user's own acts."""

from msgspec.structs import replace

from assistant.memory.curation import is_users
from assistant.memory.store import Memory
from storage.records import Experience, Fact, Message, Note, Record


def discard_derived(memory: Memory) -> int:
    """Drops all that sleep made, for the next sleep to make again. Returns how many records went."""
    with memory.transaction() as transaction:
        records = {record.id: record for record in memory.records()}
        # References to a dropped record move to a message behind that record, so that forgetting can still follow them.
        successors = {id_: _root(record, records) for id_, record in records.items() if not is_users(record)}
        kept: list[Record] = [
            replace(fact, replaced_by=None if fact.replaced_by in successors else fact.replaced_by)
            for fact in memory.all(Fact)
            if is_users(fact)
        ]
        drawn_on = (case for case in memory.all(Experience) if case.digested or case.working is not None)
        kept += [replace(case, digested=False, working=None) for case in drawn_on]
        transaction.save(kept, successors)
    return len(successors)


def _root(record: Record, records: dict[str, Record]) -> str | None:
    for _ in range(5):  # enough for the longest chain: a year, a month, a conversation, a message
        if isinstance(record, Message | Note):
            return record.id
        if not record.sources or record.sources[0] not in records:
            break
        record = records[record.sources[0]]
    return None

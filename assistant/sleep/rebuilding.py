"""The start of a rebuild: what sleep made goes, and the user's own acts stay."""

from msgspec.structs import replace

from assistant.memory.curation import is_users
from assistant.memory.store import Memory
from storage.records import Experience, Fact, Message, Note, Record


def discard_derived(memory: Memory) -> int:
    """The next sleep makes it again. Returns how many records went."""
    with memory.transaction() as transaction:
        records = {record.id: record for record in memory.records()}
        # What referred to a dropped record refers to a message behind it, so that forgetting can still follow.
        successors = {id_: _root(record, records) for id_, record in records.items() if not is_users(record)}
        kept: list[Record] = [
            replace(fact, replaced_by=None if fact.replaced_by in successors else fact.replaced_by)
            for fact in memory.all(Fact)
            if is_users(fact)
        ]
        kept += [replace(case, digested=False) for case in memory.all(Experience) if case.digested]
        transaction.save(kept, successors)
    return len(successors)


def _root(record: Record, records: dict[str, Record]) -> str | None:
    for _ in range(5):  # a year, a month, a conversation, a message
        if isinstance(record, Message | Note):
            return record.id
        if not record.sources or record.sources[0] not in records:
            break
        record = records[record.sources[0]]
    return None

"""Finds what is marked private, and all else that could give it away. No client is handed any of these records."""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.memory.provenance import Records, references
from assistant.memory.restatements import earlier_wordings, restatements
from assistant.memory.store import Memory
from storage.records import Fact, Message, Note, of_kind

Markable = Message | Fact | Note


def mark(memory: Memory, ids: Collection[str], private: bool) -> None:
    """Marks messages, facts or notes private, or removes the mark."""
    with memory.transaction() as transaction:
        records = []
        for id_ in ids:
            if not (record := memory.get(id_)):
                raise InputError(f"No memory has the id {id_}. `dormouse memories` lists them.")
            if not isinstance(record, Markable):
                raise InputError("Mark a message, a fact or a note. All that is made from it is then private too.")
            records.append(replace(record, private=private))
        transaction.save(records)


def withheld_in(memory: Memory) -> set[str]:
    return withheld({record.id: record for record in memory.records()})


def withheld(records: Records) -> set[str]:
    """Returns the ids kept from clients: the records marked private, and every record that could give them away."""
    marked = [record for record in records.values() if isinstance(record, Markable) and record.private]
    if not marked:
        return set()
    facts = of_kind(marked, Fact)
    found = {record.id for record in marked} | restatements(records, facts)
    found |= earlier_wordings(records, found)
    found |= {source for id_ in found if isinstance(records[id_], Fact | Note) for source in records[id_].sources}
    dependants = _dependants(records)
    waiting = list(found)
    while waiting:
        more = set(dependants.get(waiting.pop(), ())) - found
        found |= more
        waiting += more
    return found


def _dependants(records: Records) -> dict[str, list[str]]:
    dependants = defaultdict(list)
    for record in records.values():
        for id_ in references(record):
            dependants[id_].append(record.id)
    # An imported reply does not say what it saw, so all that came before it in its conversation counts.
    unanswered: defaultdict[str, list[str]] = defaultdict(list)
    for message in sorted(of_kind(records.values(), Message), key=lambda message: message.at):
        if message.role == "assistant":
            for id_ in unanswered.pop(message.conversation, ()):
                dependants[id_].append(message.id)
        unanswered[message.conversation].append(message.id)
    return dependants

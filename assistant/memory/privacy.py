"""Finds what is marked private, and all else that could give it away. These records are for the user alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import Enum, auto

from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.base.settings import Settings
from assistant.memory.people import relinked_facts
from assistant.memory.provenance import Records, references
from assistant.memory.restatements import earlier_wordings, restatements
from assistant.memory.store import Memory
from models.address import server_address
from storage.records import ME, Fact, Message, Note, R, Record, of_kind

Markable = Message | Fact | Note
# The blob of the folders, files and conversations that are marked private: a JSON array of strings.
PRIVATE_SOURCES = "private sources"


class Audience(Enum):
    """Whom a memory is read for. Whatever hands out memories must be told, so that no caller can omit the choice."""

    USER = auto()  # the user, and the models on this machine
    OTHERS = auto()  # any other program or machine

    @classmethod
    def of_model(cls, name: str, settings: Settings) -> "Audience":
        """A model on another machine is among the others, unless the user has allowed it what is private."""
        address = server_address(name)
        return cls.USER if not address or address.is_local or settings.server.share_private else cls.OTHERS

    def withheld_in(self, memory: Memory) -> frozenset[str]:
        """Returns the ids of the stored records that are kept from this audience."""
        return frozenset() if self is Audience.USER else withheld_in(memory)

    def allowed(self, records: Iterable[R], memory: Memory) -> list[R]:
        """Returns the `records` that this audience may be given.

        Also judges the messages of a private conversation, which are not stored. Those must come oldest first.
        """
        if self is Audience.USER:
            return list(records)
        kept, unstored = [], set()
        with memory.snapshot():
            stored = withheld_in(memory)
            for record in records:
                if _is_marked(record) or any(id_ in stored or id_ in unstored for id_ in references(record)):
                    unstored.add(record.id)
                elif record.id not in stored:
                    kept.append(record)
        return kept


def chat_audience(settings: Settings) -> Audience:
    return Audience.of_model(settings.model, settings)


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


def withheld_in(memory: Memory) -> frozenset[str]:
    """Returns the ids kept from `Audience.OTHERS`. The set is worked out once for each state of the memory."""
    return memory.cached(_withheld_now)


def _withheld_now(memory: Memory) -> frozenset[str]:
    return frozenset(withheld({record.id: record for record in memory.records()}))


def withheld(records: Records) -> set[str]:
    """Returns the ids of the records marked private, and of every record that could give them away."""
    marked = list(filter(_is_marked, records.values()))
    if not marked:
        return set()
    facts = of_kind(marked, Fact)
    found = {record.id for record in marked} | restatements(records, facts)
    found |= earlier_wordings(records, found)
    found |= {source for id_ in found if isinstance(records[id_], Fact | Note) for source in records[id_].sources}
    dependants = _dependants(records)
    found = _with_dependants(found, dependants)
    while named := _named_only_by(found, records):
        found |= _with_dependants(named, dependants)
    return found


def _is_marked(record: Record) -> bool:
    return isinstance(record, Markable) and record.private


def _named_only_by(ids: set[str], records: Records) -> set[str]:
    """Returns the ids of the other facts that sleep has linked to a name which only the records `ids` give.

    Once linked, "My sister is a pilot" is found by her name, and so would give the name away.
    """

    def links(fact: Fact) -> set[str]:
        return names.intersection((fact.subject, *fact.mentions))

    facts = of_kind(records.values(), Fact)
    names = {fact.subject for fact in facts if fact.id in ids} - {ME}
    linked = {fact.id: fact for fact in facts if fact.id not in ids and links(fact)}
    return {fact.id for fact in relinked_facts(list(linked.values())) if links(linked[fact.id]) - links(fact)}


def _with_dependants(ids: set[str], dependants: Mapping[str, list[str]]) -> set[str]:
    found, waiting = set(ids), list(ids)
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
    # A reply of the model's names what it saw. For any other, all that came before it in its conversation counts.
    unanswered: defaultdict[str, list[str]] = defaultdict(list)
    for message in sorted(of_kind(records.values(), Message), key=lambda message: message.at):
        if message.role == "assistant" and (message.origin.via == "imported" or message.calls or not message.parent):
            for id_ in unanswered.pop(message.conversation, ()):
                dependants[id_].append(message.id)
        unanswered[message.conversation].append(message.id)
    return dependants

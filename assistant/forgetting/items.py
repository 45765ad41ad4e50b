"""Spares the list items and reminders that merely share a message with something that is forgotten."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from assistant.memory.provenance import Records
from storage.records import Message, Note, Record, Reminder, of_kind


def is_item(record: Record) -> bool:
    return isinstance(record, Reminder) or (isinstance(record, Note) and not record.place)


def spared_items(records: Records, doomed: set[str], named: Collection[str]) -> Iterator[Record]:
    """Yields the items that outlive the messages which added them, without those messages as sources.

    Such a message holds the words of a forgotten item, and so has to go. Its other items go with the message only if
    the user named the message itself, or had taken them back by an edit.
    """
    items = list(filter(is_item, records.values()))
    messages = of_kind(records.values(), Message)
    carriers = {item.sources[0] for item in items if item.sources}
    carriers.update(source for item in items if item.id in doomed for source in item.sources)
    carriers &= {message.id for message in messages}
    carriers -= {*named, *(message.replaces for message in messages)}
    for item in items:
        if item.id not in doomed and (lost := doomed.intersection(item.sources)) and lost <= carriers:
            yield replace(item, sources=())

"""What forgetting does to list items and reminders: which are spared, and what goes with a scheduled prompt."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from assistant.memory.provenance import Records
from storage.records import Message, Note, Record, Reminder, Title, of_kind


def is_item(record: Record) -> bool:
    return isinstance(record, Reminder) or (isinstance(record, Note) and not record.place)


def runs_of_prompts(records: Records, going: Collection[str]) -> set[str]:
    """Returns the ids of what the prompts among `going` left at each run: their words, an answer and a title."""
    prompts = {id_ for id_ in going if isinstance(prompt := records.get(id_), Reminder) and prompt.is_prompt}
    messages = of_kind(records.values(), Message) if prompts else []
    copies = {said.id for said in messages if said.role == "user" and not prompts.isdisjoint(said.sources)}
    titles = (title.id for title in of_kind(records.values(), Title) if not copies.isdisjoint(title.sources))
    return {*copies, *titles, *(said.id for said in messages if said.parent in copies)}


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

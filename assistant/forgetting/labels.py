"""Takes a forgotten name out of the labels on what stays: ids, conversations' ids, and names of imports and folders."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import PurePath

from msgspec.structs import replace

from assistant.forgetting.aliases import alias_of, is_alias, with_aliases
from assistant.forgetting.search import Sought, parts_holding
from assistant.memory.facts import REMEMBERED
from assistant.memory.provenance import relinked
from assistant.memory.store import Memory
from storage.records import Message, Note, Record, Summary, Title, place_of

_MADE_UP = re.compile(r"[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}")


def labels_holding(records: Iterable[Record], sought: Sought) -> set[str]:
    """Returns the labels of `records` that hold what is sought. One that a program made up holds nothing."""
    records = list(records) if sought else []
    holds = cache(sought.is_in_label)
    labels = {label for record in records for label in _labels(record) if label} - {REMEMBERED}
    found = {label for label in labels if not (_MADE_UP.fullmatch(label) or is_alias(label)) and holds(label)}
    for path in {PurePath(place.path) for record in records if (place := place_of(record))}:
        names = [part for part in path.parts if part != path.anchor and not is_alias(part)]
        found |= parts_holding(names, "/", holds).intersection(path.parent.parts)
    return found


def relabelled(records: Iterable[Record], labels: Collection[str]) -> Iterator[tuple[str, Record]]:
    """Yields each record that changes when `labels` give way to their aliases, with the id that the record had."""
    hidden = frozenset(labels)

    def alias(label: str) -> str:
        return alias_of(label) if label in hidden else label

    for old in records if hidden else ():
        new = relinked(old, alias) or old
        new = replace(
            new, id=alias(new.id), origin=replace(new.origin, file=new.origin.file and alias(new.origin.file))
        )
        if isinstance(new, Message | Title):
            new = replace(new, conversation=alias(new.conversation))
        if isinstance(new, Message) and new.ref:
            new = replace(new, ref=alias(new.ref))
        if isinstance(new, Note) and new.place:
            new = replace(new, place=replace(new.place, path=with_aliases(new.place.path, hidden.__contains__)))
        if new != old:
            yield old.id, new


def outdated_summaries(records: Iterable[Record], labels: Collection[str]) -> set[str]:
    """Returns the ids of the summaries that are filed under one of `labels`. Sleep writes them anew."""
    return {
        one.id for one in records if isinstance(one, Summary) and one.level == "conversation" and one.scope in labels
    }


def under_known_aliases(incoming: Iterable[Record], memory: Memory) -> list[Record]:
    """Returns the records of an import, with each conversation that forgetting has renamed under its alias."""

    @cache
    def known_as(conversation: str) -> str:
        return alias_of(conversation) if memory.conversation(alias_of(conversation)) else conversation

    return [
        replace(one, conversation=known_as(one.conversation)) if isinstance(one, Message | Title) else one
        for one in incoming
    ]


def _labels(record: Record) -> Iterator[str | None]:
    yield from (record.id, record.origin.file)
    if isinstance(record, Message | Title):
        yield record.conversation
    if isinstance(record, Message):
        yield record.ref

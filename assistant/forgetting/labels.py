"""Takes a forgotten name out of the labels on what stays: ids, names of imports, paths, headings, tags and links."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import PurePath

from msgspec.structs import replace

from assistant.forgetting.aliases import alias_of, is_alias, with_aliases
from assistant.forgetting.search import Sought, parts_holding
from assistant.memory.facts import REMEMBERED
from assistant.memory.provenance import relinked
from assistant.memory.store import Memory
from storage.records import Message, Note, Place, Record, Summary, Title, place_of

_BETWEEN_HEADINGS = " › "
_MADE_UP = re.compile(r"[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}")


def labels_holding(records: Iterable[Record], sought: Sought) -> set[str]:
    """Returns the labels of `records` that hold what is sought. One that a program made up holds nothing."""
    records = list(records) if sought else []
    holds = cache(sought.is_in_label)
    labels = {label for record in records for label in _labels(record) if label} - {REMEMBERED}
    found = {label for label in labels if not (_MADE_UP.fullmatch(label) or is_alias(label)) and holds(label)}
    places = [place for record in records if (place := place_of(record))]
    for path in map(PurePath, {path for place in places for path in (place.path, place.file)}):
        found |= parts_holding([part for part in path.parts if part != path.anchor and not is_alias(part)], "/", holds)
    for heading in {place.heading for place in places if place.heading}:
        parts = [part for part in heading.split(_BETWEEN_HEADINGS) if not is_alias(part)]
        found |= parts_holding(parts, _BETWEEN_HEADINGS, holds)
    return found


def relabelled(records: Iterable[Record], labels: Collection[str]) -> Iterator[tuple[str, Record]]:
    """Yields each record that changes when `labels` give way to their aliases, with the id that the record had."""
    is_hidden = frozenset(labels).__contains__
    for old in records if labels else ():
        new = relinked(old, lambda id_: shown(id_, is_hidden)) or old
        if (new := without_labels(replace(new, id=shown(new.id, is_hidden)), is_hidden)) != old:
            yield old.id, new


def without_labels(record: Record, is_hidden: Callable[[str], bool]) -> Record:
    """Returns `record` with an alias for each hidden label but its id."""
    if (file := record.origin.file) and is_hidden(file):
        record = replace(record, origin=replace(record.origin, file=alias_of(file)))
    if isinstance(record, Message | Title):
        record = replace(record, conversation=shown(record.conversation, is_hidden))
    if isinstance(record, Message) and record.ref:
        record = replace(record, ref=shown(record.ref, is_hidden))
    if isinstance(record, Note) and record.place:
        record = replace(record, place=place_without(record.place, is_hidden))
    return record


def place_without(place: Place, is_hidden: Callable[[str], bool]) -> Place:
    """Returns `place` with aliases in its path and heading. A hidden tag or link is dropped: nothing is filed by it."""
    headings = place.heading.split(_BETWEEN_HEADINGS) if place.heading else ()
    return replace(
        place,
        path=with_aliases(place.path, is_hidden),
        file="/".join(shown(part, is_hidden) for part in place.file.split("/")),
        heading=_BETWEEN_HEADINGS.join(shown(part, is_hidden) for part in headings) or place.heading,
        links=tuple(link for link in place.links if not is_hidden(link)),
    )


def shown(label: str, is_hidden: Callable[[str], bool]) -> str:
    return alias_of(label) if is_hidden(label) else label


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
    if place := place_of(record):
        yield from place.links

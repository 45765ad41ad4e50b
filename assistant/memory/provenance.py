"""Follows and rewrites the references from one record to others."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from msgspec.structs import replace

from storage.records import (
    Change,
    Checkpoint,
    Disclosure,
    Experience,
    Fact,
    Insight,
    Message,
    Note,
    Persona,
    Record,
    Reminder,
    Summary,
    Title,
    of_kind,
)

# Maps the id of each removed record to the id that takes its place in other records' references, or to None.
Successors = Mapping[str, str | None]
_MAY_STAND_ALONE = Checkpoint | Experience | Note | Persona | Reminder
Records = Mapping[str, Record]


def relinked(record: Record, resolve: Callable[[str], str | None]) -> Record | None:
    """Returns `record` with each reference translated by `resolve`, and dropped where `resolve` gives None.

    Returns None for a derived record that loses a source from which its wording may have come.
    """

    def resolved(ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(found for found in map(resolve, ids) if found))

    if not isinstance(record, Message | Title | Disclosure):
        essential = record.sources[: record.wording_sources] if isinstance(record, Fact) else record.sources
        if not all(map(resolve, essential)) or not (essential or isinstance(record, _MAY_STAND_ALONE)):
            return None
    match record:
        case Message():
            record = replace(
                record,
                parent=record.parent and resolve(record.parent),
                replaces=record.replaces and resolve(record.replaces),
                context=resolved(record.context),
            )
        case Fact(replaced_by=str(successor)):
            record = replace(record, replaced_by=resolve(successor))
        case Change(absorbed=Fact() as absorbed):
            record = replace(record, absorbed=replace(absorbed, sources=resolved(absorbed.sources)))
    return replace(record, sources=resolved(record.sources))


def without(records: Iterable[Record], removed: Successors) -> tuple[list[Record], set[str]]:
    """Works out the effect of taking `removed` out. Returns the records that change, and the ids of all that go."""
    successors = dict(removed)
    linked = [(record, ids) for record in records if (ids := references(record))]
    results: dict[str, Record | None] = {}
    fallen = set(successors)
    while fallen:
        touched = [record for record, ids in linked if record.id not in successors and not fallen.isdisjoint(ids)]
        results |= {record.id: relinked(record, lambda id_: successors.get(id_, id_)) for record in touched}
        fallen = {record.id for record in touched if results[record.id] is None}
        successors.update(dict.fromkeys(fallen))
    return list(filter(None, results.values())), set(successors)


def bequeathed(records: Records, gone: Collection[str]) -> Iterator[Message]:
    """Yields each reply that drew on a record which goes, with the messages and notes behind that in its context.

    A mark on one of those, or forgetting it, then still reaches the reply.
    """

    def roots(id_: str) -> Iterator[str]:
        record = records.get(id_)
        if isinstance(record, Message | Note):
            yield id_
        elif isinstance(record, Fact | Summary | Insight):
            yield from (root for source in record.sources for root in roots(source))

    for reply in of_kind(records.values(), Message):
        lost = (id_ for id_ in (*reply.sources, *reply.context) if id_ in gone)
        if behind := [root for id_ in lost for root in roots(id_) if root not in (reply.id, *reply.sources)]:
            yield replace(reply, context=tuple(dict.fromkeys((*reply.context, *behind))))


def references(record: Record) -> tuple[str, ...]:
    match record:
        case Message():
            return (*record.sources, *record.context, *filter(None, (record.parent, record.replaces)))
        case Fact(replaced_by=str(successor)):
            return (*record.sources, successor)
        case Change(absorbed=Fact() as absorbed):
            return (*record.sources, *absorbed.sources)
    return record.sources

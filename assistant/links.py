"""The references from one record to others."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from storage.records import Checkpoint, Fact, Message, Record, Summary


def relinked(record: Record, resolve: Callable[[str], str | None]) -> Record | None:
    """`record` with each reference translated, and dropped where `resolve` gives None.

    Returns None if it cannot stand without what was dropped: a fact needs one source, and a summary all of them.
    """

    def resolved(ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(found for found in map(resolve, ids) if found)

    sources = resolved(record.sources)
    if isinstance(record, Fact | Summary | Checkpoint):
        needed = 1 if isinstance(record, Fact) else max(len(record.sources), 1)
        if len(sources) < needed:
            return None
    if isinstance(record, Message):
        record = replace(
            record,
            parent=record.parent and resolve(record.parent),
            replaces=record.replaces and resolve(record.replaces),
            context=resolved(record.context),
        )
    return replace(record, sources=sources)

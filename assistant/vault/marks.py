"""Keeps private what was private, when records move to a restored or repaired vault."""

from collections.abc import Collection, Hashable, Iterator

import msgspec
from msgspec.structs import replace

from assistant.forgetting.aliases import comparable
from assistant.memory.privacy import PRIVATE_SOURCES, Markable, withheld
from assistant.memory.provenance import Records, references
from storage.records import Fact, Message, Record, place_of
from storage.vault import Vault


def newly_marked(records: Records, marked: Collection[str], hidden: Collection[str] = ()) -> list[Record]:
    """Returns the records that must change so that `marked` have the mark, and `hidden` are at least withheld."""
    changed: dict[str, Record] = {}

    def mark(ids: Collection[str]) -> None:
        for record in map(records.get, ids):
            if isinstance(record, Markable) and not record.private:
                changed[record.id] = replace(record, private=True)

    mark(marked)
    # What was said comes first, since what was made from that is then withheld without a mark of its own.
    for ids in ({id_ for id_ in hidden if id_ in records and not records[id_].sources}, set(hidden)):
        if ids:
            mark(ids - withheld({**records, **changed}))
    return list(changed.values())


def marks_from(present: Records, restored: Records, also_marked: str | None) -> list[Record]:
    """Returns the `restored` records that need a mark in order to be as private as they are among `present`.

    A message may be withheld only through a fact that the restored vault has yet to learn, and then gets the mark.
    """
    present = {**present, **{record.id: record for record in newly_marked(present, [also_marked or ""])}}
    present |= _stand_ins(present, private=False)
    hidden = [present[id_] for id_ in withheld(present)]
    marked = [record for record in hidden if isinstance(record, Markable) and record.private]
    return newly_marked(restored, _counterparts(marked, present, restored), _counterparts(hidden, present, restored))


def possibly_hidden(records: Records) -> set[str]:
    """Returns the ids that are withheld, or may have been through a record that is lost."""
    has_marks = any(isinstance(record, Markable) and record.private for record in records.values())
    return withheld({**records, **_stand_ins(records, private=True)}) if has_marks else set()


def unite_private_sources(present: Vault, restored: Vault) -> int:
    """Adds the private folders, files and conversations of `present` to `restored`, and counts the new ones."""
    own = _private_sources(restored)
    if new := _private_sources(present) - own:
        restored.put_blob(PRIVATE_SOURCES, msgspec.json.encode(sorted(own | new)))
    return len(new)


def _private_sources(vault: Vault) -> set[str]:
    return msgspec.json.decode(vault.get_blob(PRIVATE_SOURCES) or b"[]", type=set[str])


def _stand_ins(records: Records, private: bool) -> dict[str, Record]:
    """Returns an empty message for each lost record that others refer to."""
    return {
        id_: Message(id=id_, text="", at=record.at, conversation=id_, role="user", private=private)
        for record in records.values()
        for id_ in references(record)
        if id_ not in records
    }


def _counterparts(wanted: Collection[Record], present: Records, restored: Records) -> set[str]:
    """Returns the ids of the `restored` records that are among `wanted`, or stand for one under another id."""
    ids = {record.id for record in wanted}
    keys = {key for record in wanted for key in _identities(record)}

    def stands_for_one(record: Record) -> bool:
        # A section that has been replaced since is current again in the restored vault.
        is_unknown = record.id not in present or getattr(present[record.id], "replaced_in", None)
        return bool(is_unknown) and not keys.isdisjoint(_identities(record))

    return {id_ for id_, record in restored.items() if id_ in ids or stands_for_one(record)}


def _identities(record: Record) -> Iterator[Hashable]:
    yield record.kind, None if isinstance(record, Fact) else record.at, record.text
    if place := place_of(record):
        yield comparable(place.path), place.heading, place.page

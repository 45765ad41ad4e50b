"""Works out what undoing an import takes away, what it leaves to other imports, and what it brings back."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec.structs import replace

from assistant.forgetting.versions import spot
from assistant.memory.provenance import Records
from assistant.memory.receipts import Receipt, holdings, receipts_in
from storage.records import Fact, Message, Note, Record, Reminder, Title, of_kind


def brought_by(records: Records, batch: str, *, undo: bool) -> set[str]:
    """Returns the ids that go with an import: what it added, and for an undoing only what no other import holds."""
    ids = _added_by(records, batch)
    if undo:
        ids -= _heirs(records, batch).keys()
    return {id_ for id_ in ids if ids.issuperset(_taken_along(records[id_]))}


def held_by_others(records: Records, batch: str) -> set[str]:
    """Returns the ids that other imports hold, which stay even where they answer or echo something that is undone."""
    added = _added_by(records, batch)
    imported = {id_ for id_, record in records.items() if record.origin.batch and isinstance(record, Message | Title)}
    return (imported - added) | _heirs(records, batch).keys()


def left_to_others(records: Records, batch: str) -> int:
    """Counts the records of an import that stay when it is undone, because another import holds them too."""
    receipt = receipts_in(records.values()).get(batch)
    return len(_heirs(records, batch)) + len(records.keys() & receipt.shared if receipt else ())


def restored(records: Records, batch: str) -> Iterator[Record]:
    """Yields what the import `batch` replaced, and the facts of that, as they are once the import is undone.

    A note or a message stays replaced if a later import holds its successor, or has replaced that in turn.
    """
    heirs = {id_: receipt.origin.batch for id_, receipt in _heirs(records, batch).items()}
    versions = [record for record in records.values() if isinstance(record, Message | Note)]
    own = [(one, heirs.get(one.id) or one.replaced_in) for one in versions if one.origin.batch == batch]
    by_spot = {spot(one): later for one, later in own if isinstance(one, Note) and one.place}
    by_whole = {_whole_of(one): later for one, later in own if later and (one.replaced_in or isinstance(one, Message))}
    back = [
        replace(one, replaced_in=by_spot.get(isinstance(one, Note) and spot(one), by_whole.get(_whole_of(one))))
        for one in versions
        if one.replaced_in == batch
    ]
    yield from back
    yield from revived(of_kind(records.values(), Fact), {one.id for one in back if not one.replaced_in})


def revived(facts: Iterable[Fact], back: Collection[str]) -> Iterator[Fact]:
    """Yields, as current again, the facts that ended only because the records `back` were replaced."""
    for fact in facts:
        if (
            fact.sources
            and fact.sources[0] in back
            and fact.until == fact.at
            and not (fact.replaced_by or fact.verdict)
        ):
            yield replace(fact, status="current", until=None, stage="new")


def settled(
    records: Records, gone: Collection[str], successors: Mapping[str, str], batch: str | None
) -> tuple[dict[str, Record], set[str]]:
    """Returns the records to revise and the receipts to erase, once `gone` and the import `batch`, if any, are erased.

    What stays of that import passes to the next import that holds it. In receipts, an id that is gone gives way
    to its successor, if it has one.
    """
    revised: dict[str, Record] = {}
    receipts = receipts_in(records.values())
    of_receipts = {receipt.id for receipt in receipts.values()}
    spent = {receipts.pop(batch).id} if batch and batch in receipts else set()
    for id_, heir in _heirs(records, batch).items() if batch else ():
        receipt = receipts[heir.origin.batch or ""]
        receipt.shared.discard(id_)
        if records[id_].origin.batch == batch:
            revised[id_] = replace(records[id_], origin=heir.origin)
        else:
            receipt.added.add(id_)
    for receipt in receipts.values():
        receipt.added, receipt.shared = (
            {successors.get(id_, id_) for id_ in ids if id_ in successors or id_ not in gone}
            for ids in (receipt.added, receipt.shared)
        )
        if receipt.added | receipt.shared <= of_receipts:
            spent.add(receipt.id)
        elif (record := receipt.as_record()) != records.get(receipt.id):
            revised[receipt.id] = record
    return {id_: record for id_, record in revised.items() if id_ not in gone}, spent & records.keys()


def _added_by(records: Records, batch: str) -> set[str]:
    receipt = holdings(records.values()).get(batch)
    return receipt.added & records.keys() if receipt else set()


def _heirs(records: Records, batch: str) -> dict[str, Receipt]:
    """Maps each record that the import added to the earliest other import that holds it too."""
    added = _added_by(records, batch)
    others = (receipt for other, receipt in reversed(receipts_in(records.values()).items()) if other != batch)
    # A receipt that came in an export goes with that export.
    return {id_: receipt for receipt in others if receipt.id not in added for id_ in added & receipt.shared}


def _taken_along(record: Record) -> Iterable[str]:
    """Returns the ids that are erased with a record. An export may add a fact to a message that was here before."""
    if isinstance(record, Message):
        return filter(None, [record.replaces])
    return record.sources if isinstance(record, Fact | Note | Reminder) else ()


def _whole_of(record: Message | Note) -> str | None:
    if isinstance(record, Message):
        return record.conversation
    return record.place.path if record.place else None

"""Keeps what an import holds beyond the records that name it as their origin."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from assistant.base.clock import now
from assistant.memory.checkpoints import checkpoint_id
from storage.records import Change, Checkpoint, Origin, Record, of_kind

STEP = "imported"


@dataclass
class Receipt:
    """The ids that one import holds. They are not `sources`, since a checkpoint goes with any one of those."""

    origin: Origin
    added: set[str] = field(default_factory=set)  # stored only for the records of an export, which keep their origins
    shared: set[str] = field(default_factory=set)  # in its files, and brought by an earlier import

    @property
    def id(self) -> str:
        return checkpoint_id(STEP, self.origin.batch or "")

    def as_record(self) -> Checkpoint:
        state = msgspec.json.encode([sorted(self.added), sorted(self.shared)]).decode()
        return Checkpoint(id=self.id, text=STEP, at=self.origin.at or now(), origin=self.origin, state=state)


def receipts_in(records: Iterable[Record]) -> dict[str, Receipt]:
    """Returns the stored receipts by batch, oldest first."""
    marks = sorted((mark for mark in of_kind(records, Checkpoint) if mark.text == STEP), key=lambda mark: mark.at)
    return {mark.origin.batch: receipt for mark in marks if mark.origin.batch and (receipt := _receipt(mark))}


def is_of_reading_back(record: Record) -> bool:
    """Whether a record is the receipt of an export, which says nothing to another vault."""
    return any(receipt.added for receipt in receipts_in([record]).values())


def holdings(records: Iterable[Record]) -> dict[str, Receipt]:
    """Returns a receipt for every import, whose `added` has all that the import added."""
    records = list(records)
    found = receipts_in(records)
    for record in records:
        if (batch := record.origin.batch) and not isinstance(record, Checkpoint | Change):
            found.setdefault(batch, Receipt(record.origin)).added.add(record.id)
    return found


def _receipt(mark: Checkpoint) -> Receipt | None:
    try:
        return Receipt(mark.origin, *msgspec.json.decode(mark.state, type=tuple[set[str], set[str]]))
    except msgspec.DecodeError:  # it came in a file that someone had edited
        return None

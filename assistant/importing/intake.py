"""Gathers what an import adds into commits, each of which stands if the import is interrupted."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.forgetting.undo import revived
from assistant.importing.private_sources import PrivateSources
from assistant.importing.reports import Tally
from assistant.importing.versions import carried_over
from assistant.memory.checkpoints import checkpoint, checkpoint_id, state_of
from assistant.memory.extraction import withdrawn
from assistant.memory.receipts import Receipt, holdings, receipts_in
from assistant.memory.store import Memory
from storage.log import LARGE_COMMIT
from storage.records import Change, Checkpoint, Fact, Message, Note, Origin, Record, new_id, of_kind

STEP = "import"
CHARACTERS_AT_ONCE, SECONDS_AT_ONCE = 4_000_000, 10


class Intake:
    """The records of one import, on their way into the vault.

    An import that is run again after an interruption goes on under the same batch, and so is undone as one.
    """

    def __init__(
        self,
        memory: Memory,
        path: str,
        name: str,
        dry_run: bool,
        marks: PrivateSources,
        tally: Tally,
        batch: str | None,
    ) -> None:
        self._memory = memory
        self._path = path
        self._dry_run = dry_run
        self._marks = marks
        self._tally = tally
        self.batch = batch or state_of(memory, STEP, path) or new_id()
        self.origin = Origin("imported", self.batch, name, at=now())
        self._receipts = receipts_in(memory.all(Checkpoint))
        self._receipt = self._receipts.get(self.batch) or Receipt(self.origin)
        self._new: list[Record] = []
        self._revised: dict[str, Message | Note] = {}
        self._characters = 0
        self._committed_at = time.monotonic()
        self._is_continued = bool(batch)

    def take(
        self, new: Sequence[Record], replaced: Sequence[Message | Note] = (), revised: Sequence[Message | Note] = ()
    ) -> None:
        """Counts and queues new, replaced and revised records. The records of one call are committed together."""
        self._tally.replaced += len(replaced)
        changed = self._counted(new, [*revised, *(replace(one, replaced_in=self.batch) for one in replaced)])
        if self._dry_run:
            return
        self._new += new
        self._revised |= {record.id: record for record in changed}
        self._characters += sum(len(record.text) for record in new)
        is_slow = time.monotonic() - self._committed_at > SECONDS_AT_ONCE  # as reading pictures is
        if len(self._new) >= LARGE_COMMIT or self._characters >= CHARACTERS_AT_ONCE or is_slow:
            self._commit(finished=False)

    def commit_whole(self, new: Sequence[Record], revised: Sequence[Message | Note]) -> None:
        """Counts and commits the records of a transcript or an export, apart from the queue."""
        changed = self._counted(new, revised)
        read_back = {one.id for one in new if one.origin != self.origin and not isinstance(one, Checkpoint | Change)}
        read_back |= {receipt.id for receipt in receipts_in(new).values()}
        self._receipt.added |= read_back
        if not self._dry_run:
            self._marks.save()
            self._memory.save([*new, *changed, *([self._receipt.as_record()] if read_back else [])])

    def hold(self, known: Iterable[Record], *, exported: bool = False) -> None:
        """Notes that this import holds records that an earlier import brought, so that they outlast its undoing.

        Dormouse's own export holds all that the vault had, so that counts only for what was read back.
        """
        self._receipt.shared.update(
            record.id
            for record in known
            if record.id in self._read_back or (not exported and record.origin.batch not in (None, self.batch))
        )

    def mark_where(self, is_covered: Callable[[Note], bool]) -> None:
        """Marks the covered notes private, whether they are queued or stored."""
        for number, record in enumerate(self._new):
            if isinstance(record, Note) and not record.private and is_covered(record):
                self._new[number] = replace(record, private=True)
                self._tally.private_now[record.id] = True
        notes = of_kind((self._revised.get(note.id, note) for note in self._memory.all(Note)), Note)
        self.take([], revised=[replace(note, private=True) for note in notes if not note.private and is_covered(note)])

    def flush(self) -> None:
        """Commits what is queued. Call this before `commit_whole`."""
        if not self._dry_run:
            self._commit(finished=False)

    def finish(self) -> None:
        """Commits what is queued, and removes the checkpoint by which the import would be resumed."""
        if not self._dry_run:
            self._commit(finished=True)

    @cached_property
    def _read_back(self) -> set[str]:
        return {id_ for batch, one in self._receipts.items() if batch != self.batch for id_ in one.added}

    def _counted(self, new: Sequence[Record], revised: Sequence[Message | Note]) -> list[Message | Note]:
        """Adds the records to the tally, and returns those of `revised` that differ from what is stored."""
        self._tally.add(new)
        changed = []
        for record in revised:
            if isinstance(stored := self._memory.get(record.id), Message | Note) and stored != record:
                if stored.private != record.private:
                    self._tally.private_now[record.id] = record.private
                changed.append(record)
        return changed

    def _is_a_repetition(self) -> bool:
        """Whether the import changed nothing, and an earlier import of the same name holds just the same."""
        if self._tally.added or self._tally.replaced or self._is_continued:
            return False
        return any(
            held.origin.file == self.origin.file and held.added | held.shared == self._receipt.shared
            for held in holdings(self._memory.records()).values()
        )

    def _commit(self, *, finished: bool) -> None:
        memory, mark = self._memory, checkpoint_id(STEP, self._path)
        self._marks.save()
        with memory.transaction() as transaction:
            revised = [one for one in self._revised.values() if memory.get(one.id)]  # some may be forgotten by now
            gone = [one for one in revised if one.replaced_in and memory.is_live(memory.get(one.id))]
            back = {one.id for one in revised if not (one.replaced_in or memory.is_live(memory.get(one.id)))}
            facts = memory.all(Fact) if gone or back else []
            carried = list(carried_over(facts, of_kind(gone, Note), of_kind(self._new, Note))) if gone else []
            past, removed = withdrawn(memory, {one.id for one in gone}, but={fact.id for fact in carried})
            begun = [] if finished or memory.get(mark) else [checkpoint(STEP, self._path, [], self.batch)]
            ended = {mark: None} if finished and memory.get(mark) else {}
            transaction.save(
                [*self._new, *revised, *carried, *past, *revived(facts, back), *begun], {**removed, **ended}
            )
            if finished and self._receipt.shared and not self._is_a_repetition():
                transaction.save([self._receipt.as_record()])
        self._new, self._revised, self._characters = [], {}, 0
        self._committed_at = time.monotonic()

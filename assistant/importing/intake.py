"""Gathers what an import adds into commits, each of which stands if the import is interrupted."""

from collections.abc import Sequence

from msgspec.structs import replace

from assistant.importing.versions import carried_over
from assistant.memory.checkpoints import checkpoint, checkpoint_id, state_of
from assistant.memory.extraction import withdrawn
from assistant.memory.store import Memory
from storage.log import LARGE_COMMIT
from storage.records import Fact, Message, Note, Record, new_id, of_kind

STEP = "import"
CHARACTERS_AT_ONCE = 4_000_000


class Intake:
    """The records of one import, on their way into the vault.

    An import that is run again after an interruption goes on under the same batch, and so is undone as one.
    """

    def __init__(self, memory: Memory, path: str, dry_run: bool) -> None:
        self._memory = memory
        self._path = path
        self._dry_run = dry_run
        self.batch = state_of(memory, STEP, path) or new_id()
        self._new: list[Record] = []
        self._revised: list[Message | Note] = []
        self._characters = 0

    def take(
        self, new: Sequence[Record], replaced: Sequence[Note] = (), revised: Sequence[Message | Note] = ()
    ) -> None:
        """Queues new, replaced and revised records. The records of one call are always committed together."""
        if self._dry_run:
            return
        self._new += new
        self._revised += [*revised, *(replace(note, replaced_in=self.batch) for note in replaced)]
        self._characters += sum(len(record.text) for record in new)
        if len(self._new) >= LARGE_COMMIT or self._characters >= CHARACTERS_AT_ONCE:
            self._commit(finished=False)

    def flush(self) -> None:
        """Commits what is queued. Call this before committing records in another way."""
        if not self._dry_run:
            self._commit(finished=False)

    def finish(self) -> None:
        """Commits what is queued, and removes the checkpoint by which the import would be resumed."""
        if not self._dry_run:
            self._commit(finished=True)

    def _commit(self, *, finished: bool) -> None:
        memory, mark = self._memory, checkpoint_id(STEP, self._path)
        with memory.transaction() as transaction:
            revised = [note for note in self._revised if memory.get(note.id)]  # some may have been forgotten meanwhile
            gone = [note for note in of_kind(revised, Note) if note.replaced_in and memory.is_live(memory.get(note.id))]
            carried = list(carried_over(memory.all(Fact), gone, of_kind(self._new, Note))) if gone else []
            past, removed = withdrawn(memory, {note.id for note in gone}, but={fact.id for fact in carried})
            begun = [] if finished or memory.get(mark) else [checkpoint(STEP, self._path, [], self.batch)]
            ended = {mark: None} if finished and memory.get(mark) else {}
            transaction.save([*self._new, *revised, *carried, *past, *begun], {**removed, **ended})
        self._new, self._revised, self._characters = [], [], 0

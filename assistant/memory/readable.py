"""Reading records, from all of memory or from what a client may see of it."""

from collections.abc import Iterable
from typing import Protocol

from assistant.memory.privacy import withheld_in
from assistant.memory.store import Memory
from storage.records import Fact, Message, Note, R, Record


class Readable(Protocol):
    """The part of `Memory` that the tools use."""

    def get(self, record_id: str | None) -> Record | None: ...

    def all(self, kind: type[R]) -> list[R]: ...

    def live(self, kind: type[R]) -> list[R]: ...

    def is_live(self, record: Record | None) -> bool: ...

    def conversation(self, name: str) -> list[Message]: ...

    def latest(self, count: int) -> list[Message]: ...

    def facts_of(self, message: Message | Note) -> list[Fact]: ...


class WithoutPrivate:
    """Memory as if nothing private had been stored."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def get(self, record_id: str | None) -> Record | None:
        return None if record_id in withheld_in(self._memory) else self._memory.get(record_id)

    def all(self, kind: type[R]) -> list[R]:
        return self._shown(self._memory.all(kind))

    def live(self, kind: type[R]) -> list[R]:
        return self._shown(self._memory.live(kind))

    def is_live(self, record: Record | None) -> bool:
        return self._memory.is_live(record)

    def conversation(self, name: str) -> list[Message]:
        return self._shown(self._memory.conversation(name))

    def latest(self, count: int) -> list[Message]:
        return self._memory.latest(count, withheld_in(self._memory))

    def facts_of(self, message: Message | Note) -> list[Fact]:
        return self._shown(self._memory.facts_of(message))

    def _shown(self, records: Iterable[R]) -> list[R]:
        withheld = withheld_in(self._memory)
        return [record for record in records if record.id not in withheld]

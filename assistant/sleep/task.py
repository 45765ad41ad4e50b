"""What the steps of sleep have in common."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from assistant.clock import now
from assistant.links import Successors
from assistant.memory import Memory
from assistant.runtime import Runtime
from assistant.settings import Settings
from storage.records import Action, Change, Checkpoint, Record, new_id


@dataclass(frozen=True)
class Workbench:
    """All that one sleep works with."""

    memory: Memory
    runtime: Runtime
    settings: Settings
    forget: Callable[[Collection[str]], None]
    stop: Event = field(default_factory=Event)
    sleep: str = field(default_factory=new_id)
    committed: list[Record] = field(default_factory=list)

    def commit(self, records: Sequence[Record], basis: Collection[Record], removed: Successors | None = None) -> None:
        """Does nothing if the user changed any of `basis` meanwhile. The task then stays pending."""
        if self.memory.save_derived(records, basis, removed):
            self.committed.extend(records)

    def change(self, action: Action, why: str, *ids: str, **details: Any) -> Change:
        return Change(text=why, at=now(), sources=ids, sleep=self.sleep, action=action, **details)


@dataclass(frozen=True)
class Task:
    """One small piece of work, which commits all of its result or nothing."""

    key: str  # the same in every sleep, until the work is done
    about: Sequence[Record]
    run: Callable[[], None]


def checkpoint(step: str, key: str, records: Iterable[Record], state: str = "") -> Checkpoint:
    """It supersedes the last one with the same step and key."""
    sources = tuple(record.id for record in records)
    return Checkpoint(id=checkpoint_id(step, key), text=step, at=now(), sources=sources, state=state)


def checkpoint_id(step: str, key: str) -> str:
    return digest([step, key])


def state_of(memory: Memory, step: str, key: str) -> str | None:
    mark = memory.get(checkpoint_id(step, key))
    return mark.state if isinstance(mark, Checkpoint) else None


def digest(texts: Iterable[str]) -> str:
    return hashlib.blake2b("\0".join(texts).encode(), digest_size=8).hexdigest()

"""What the steps of sleep have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from threading import Event

from assistant.clock import now
from assistant.memory import Memory
from assistant.runtime import Runtime
from models.engine import Engine, Lane, Priority
from models.template import Turn
from storage.records import Checkpoint, Record


@dataclass(frozen=True)
class Workbench:
    memory: Memory
    runtime: Runtime
    stop: Event


# One small piece of work, which commits all of its result or nothing, and returns what it committed.
Task = Callable[[Workbench], Sequence[Record]]


@dataclass(frozen=True)
class Prompt:
    """Instructions and worked examples. They are the same for every input, so the model reads them once."""

    name: str
    instructions: str
    examples: Sequence[tuple[str, str]]

    def complete(self, engine: Engine, text: str, max_tokens: int, stop: Event | None = None) -> list[str]:
        """The lines of the model's answer, less the last if it was cut off."""
        turns = [Turn("system", self.instructions)]
        for given, answer in self.examples:
            turns += [Turn("user", given), Turn("assistant", answer)]
        turns.append(Turn("user", text))
        room = min(max_tokens, engine.context_tokens - engine.prompt_length(turns))
        if room <= 0:
            return []
        stream = engine.stream(turns, Lane(self.name, Priority.BACKGROUND), room, stop=stop)
        pieces = [item for item in stream if isinstance(item, str)]
        lines = "".join(pieces).split("\n")
        return [line.strip() for line in (lines[:-1] if len(pieces) == room else lines) if line.strip()]


def checkpoint(step: str, records: Iterable[Record]) -> Checkpoint:
    return Checkpoint(text=step, at=now(), sources=tuple(record.id for record in records))


def dealt_with(memory: Memory, step: str) -> set[str]:
    return {source for mark in memory.live(Checkpoint) if mark.text == step for source in mark.sources}

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from models.engine import Engine, Lane, Priority
from models.template import Turn


@dataclass(frozen=True)
class Prompt:
    """Instructions and worked examples. They are the same for every input, so the model reads them once."""

    name: str
    instructions: str
    examples: Sequence[tuple[str, str]]

    def complete(self, engine: Engine, text: str, max_tokens: int, stop: Event | None = None) -> list[str]:
        """The lines of the model's answer. One that was cut off counts as none."""
        turns = [Turn("system", self.instructions)]
        for given, answer in self.examples:
            turns += [Turn("user", given), Turn("assistant", answer)]
        turns.append(Turn("user", text))
        room = min(max_tokens, engine.context_tokens - engine.prompt_length(turns))
        if room <= 0:
            return []
        stream = engine.stream(turns, Lane(self.name, Priority.BACKGROUND), room, stop=stop)
        pieces = [item for item in stream if isinstance(item, str)]
        return [line.strip() for line in "".join(pieces).split("\n") if line.strip()] if len(pieces) < room else []

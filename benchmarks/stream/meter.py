"""Counts the tokens of a task, and spares the model a prompt that it has answered in any cell before."""

import shelve
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from models.engine import Engine
from models.progress import Progress
from storage.records import digest


@dataclass
class Meter:
    tokens: int = 0


@contextmanager
def metered(file: Path, model: str) -> Iterator[Meter]:
    """Decoding is greedy, so a prompt has one answer."""
    meter, stream = Meter(), Engine.stream

    def remembering(engine: Engine, turns: Any, lane: Any, limit: int, **options: Any) -> Iterator[Any]:
        key = digest([model, repr((turns, limit, options.get("grammar"), options.get("schema")))])
        with shelve.open(str(file)) as answers:
            if key not in answers:
                items = stream(engine, turns, lane, limit, **options)
                answers[key] = [item for item in items if not isinstance(item, Progress)]
            items = answers[key]
        meter.tokens += engine.prompt_length(turns) + sum(isinstance(item, str) for item in items)
        yield from items

    with patch.object(Engine, "stream", remembering):
        yield meter

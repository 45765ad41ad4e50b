"""A throw-away vault, and invented lives to put in it."""

import json
import os
import tempfile
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from assistant import Assistant, load_settings

LIVES = Path(__file__).parent / "lives"
Life = dict[str, Any]


def read_life(path: Path) -> Life:
    return tomllib.loads(path.read_text(encoding="utf-8"))


@contextmanager
def new_assistant() -> Iterator[Assistant]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["DORMOUSE_HOME"] = home
        Assistant.create_vault("benchmark")
        with Assistant(load_settings(), "benchmark") as assistant:
            yield assistant


def tell(assistant: Assistant, messages: Iterable[Sequence[str]]) -> None:
    """Imports (time, role, text) rows. A day is a conversation, and a row's number is its `ref`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript.jsonl")
        with path.open("w", encoding="utf-8") as file:
            for number, (at, role, text, *_) in enumerate(messages):
                print(
                    json.dumps({"conversation": at[:10], "ref": number, "at": at, "role": role, "text": text}),
                    file=file,
                )
        assistant.import_file(str(path))

"""A throw-away vault, and invented lives to put in it."""

import os
import sys
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

import msgspec

from assistant import Answered, Assistant, ImportRequest, LocalAssistant, Question, create_vault, load_settings
from assistant.base import paths
from assistant.inference.runtime import Runtime
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from assistant.recall.search import Search
from storage.vault import Vault

PASSPHRASE = "benchmark"
LIVES = Path(__file__).parent / "lives"
Life = dict[str, Any]
Verdict = tuple[str, bool, object]  # the score that it counts towards, whether it passed, and what was checked


def read_life(path: Path) -> Life:
    return tomllib.loads(path.read_text(encoding="utf-8"))


@contextmanager
def new_vault() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["DORMOUSE_HOME"] = home
        create_vault(PASSPHRASE)
        yield


@contextmanager
def new_assistant() -> Iterator[Assistant]:
    with new_vault(), LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        yield assistant


@contextmanager
def opened_search(runtime: Runtime) -> Iterator[Search]:
    """Recall without the assistant, so that its stages can be measured apart."""
    with closing(Memory(Vault.open(paths.vault_folder(), PASSPHRASE), runtime.embedder)) as memory:
        yield Search(memory, runtime, Audience.USER)


def tell(assistant: Assistant, messages: Iterable[Sequence[str]]) -> None:
    """Imports (time, role, text) rows. A day is a conversation, and a row's number is its `ref`."""
    rows = (
        {"conversation": at[:10], "ref": number, "at": at, "role": role, "text": text}
        for number, (at, role, text, *_) in enumerate(messages)
    )
    import_rows(assistant, rows)


def import_rows(assistant: Assistant, rows: Iterable[object]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript.jsonl")
        path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
        list(assistant.imports.add(ImportRequest(str(path))))


def reply_to(assistant: Assistant, question: Question) -> str:
    [reply] = (event.reply.text for event in assistant.chat.ask(question) if isinstance(event, Answered))
    return reply


def report(verdicts: Callable[[Life], Iterable[Verdict]], files: Iterable[str]) -> None:
    """Prints each miss as it comes, and then the scores over all the files."""
    outcomes = defaultdict(list)
    for path in map(Path, files):
        for name, passed, detail in verdicts(read_life(path)):
            outcomes[name].append(passed)
            if not passed:
                print(f"{path.stem}: not {name}: {detail}", file=sys.stderr)
    for name, passes in outcomes.items():
        print(f"{name:<16} {mean(passes):.2f}  ({sum(passes)} of {len(passes)})")

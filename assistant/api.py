"""Dormouse for other Python programs. This module is the whole public API: see docs/python.md."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import assistant as core

__all__ = ["Answer", "Dormouse", "DormouseError", "Memory"]


class DormouseError(Exception):
    """An expected failure, such as a wrong passphrase or a missing model. Its message says what to do."""


@dataclass(frozen=True)
class Memory:
    """A stored record, such as a message, a fact or a note."""

    id: str
    kind: str
    text: str
    at: datetime


@dataclass(frozen=True)
class Answer:
    """A reply, with the memories that it cites."""

    text: str
    sources: tuple[Memory, ...]


class Dormouse:
    """The user's vault, opened or attached to. Any thread may use it. Close it, or use it in a `with` block."""

    def __init__(self, passphrase: str) -> None:
        with _expected(), closing(core.Opening(core.load_settings(), patient=True)) as opening:
            self._assistant = opening.unlock(passphrase)
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self._assistant.close()

    def remember(self, text: str) -> Memory:
        """Stores a statement as a pinned fact."""
        with _expected():
            fact = self._open.memory.remember(text)
            list(self._open.imports.index())
        return _memory(fact)

    def recall(self, query: str, limit: int = 10) -> list[Memory]:
        """Returns the memories relevant to `query`, best first. Needs no chat model."""
        with _expected():
            return [_memory(hit.record) for hit in self._open.memory.recall(query, limit)]

    def ask(self, text: str, *, conversation: str | None = None, save: bool = True) -> Answer:
        """Sends a message, and returns the reply. Calls with the same `conversation` continue that conversation."""
        with _expected():
            *_, last = self._open.chat.ask(core.Question(text, conversation, save=save))
        if not isinstance(last, core.Answered):
            raise DormouseError("That asks to forget something, which needs the user's consent. Nothing was erased.")
        return Answer(last.reply.text, tuple(_memory(cited.record) for cited in last.cited))

    def add_files(self, path: str | os.PathLike[str], *, own: bool = False) -> int:
        """Imports a file, a folder or a zip, and returns how many records that added."""
        with _expected():
            *_, report = self._open.imports.add(core.ImportRequest(str(Path(path).expanduser().absolute()), own))
            list(self._open.imports.index())
        assert isinstance(report, core.ImportReport)
        if not report.complete:
            raise DormouseError(" ".join([f"Only {report.added:,} records were added.", *report.problems]))
        return report.added

    @property
    def _open(self) -> "core.Assistant":
        if self._is_closed:
            raise DormouseError("The vault is closed.")
        return self._assistant


def _memory(record: "core.Record") -> Memory:
    return Memory(record.id, record.kind, record.text, record.at)


@contextmanager
def _expected() -> Iterator[None]:
    try:
        yield
    except core.EXPECTED_ERRORS as error:
        raise DormouseError(str(error)) from error

"""Fills the next generation a step at a time, so that the vault can be used between two steps."""

from collections.abc import Sequence
from pathlib import Path

from storage import log
from storage.keys import Keys
from storage.rows import Content


class Rewrite:
    def __init__(self, vault_folder: Path, keys: Keys, contents: list[Content]) -> None:
        self.log = log.Log.create(vault_folder, keys)
        self._contents = contents
        self.done = 0

    @property
    def total(self) -> int:
        return len(self._contents)

    def add(self, committed_meanwhile: Sequence[Content]) -> None:
        self._contents += committed_meanwhile

    def step(self) -> None:
        if some := self._contents[self.done : self.done + log.ROWS_AT_ONCE]:
            self.log.commit(some)
            self.done += len(some)

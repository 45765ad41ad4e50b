"""The rows sealed under one data key: an append-only log with atomic commits."""

import itertools
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec

from storage import files
from storage.errors import VaultDamaged
from storage.head import Head, read_copies, read_head, write_head
from storage.keys import Keys
from storage.rows import Content, Row
from storage.sealing import seal, unseal
from storage.table import Table

FOLDER_PREFIX = "generation-"
ROWS_AT_ONCE = 20_000
_decoder = msgspec.msgpack.Decoder(Row)


class Log:
    def __init__(self, folder: Path, keys: Keys, table: Table, head: Head) -> None:
        self.folder = folder
        self.keys = keys
        self.head = head
        self._table = table
        self._uncommitted: list[bytes] = []

    @classmethod
    def create(cls, vault_folder: Path, keys: Keys, contents: Sequence[Content]) -> Self:
        folder = _folder_of(vault_folder, keys)
        files.make_folder(folder)
        log = cls(folder, keys, Table(folder, create=True), Head())
        log.commit(contents)
        files.sync_folder(vault_folder)
        return log

    @classmethod
    def open(cls, vault_folder: Path, keys: Keys) -> tuple[Self, list[Content]]:
        """Returns the committed contents, oldest first, having verified every one against the head."""
        folder = _folder_of(vault_folder, keys)
        head = read_head(folder, keys)
        log = cls(folder, keys, Table(folder), head)
        return log, log._read()

    def commit(self, contents: Sequence[Content]) -> None:
        """Syncs the rows, then the head. If it raises OSError, the log is as it was."""
        self._drop_uncommitted()
        ids = self._uncommitted = [secrets.token_bytes(16) for _ in contents]
        positions = itertools.count(self.head.rows)
        boxes = (
            self._seal(row_id, Row(next(positions), self.head.commits + 1, content))
            for row_id, content in zip(ids, contents, strict=True)
        )
        for start in range(0, len(ids), ROWS_AT_ONCE):
            self._table.append(ids[start : start + ROWS_AT_ONCE], list(itertools.islice(boxes, ROWS_AT_ONCE)))
        head = self.head.after(ids)
        write_head(self.folder, self.keys, head)
        self.head, self._uncommitted = head, []

    def faulty_heads(self) -> list[str]:
        # A crash between the two renames leaves one copy a commit behind, which is no fault.
        copies = read_copies(self.folder, self.keys)
        return [name for name, head in copies.items() if head is None or head.commits < self.head.commits - 1]

    def _drop_uncommitted(self) -> None:
        if self._uncommitted:
            write_head(self.folder, self.keys, self.head)  # the failed commit may have replaced one copy
            self._table.delete(self._uncommitted)

    def _seal(self, row_id: bytes, row: Row) -> bytes:
        # Times go in as text, since MessagePack's own timestamps drop the offset, and with it the local day.
        data = msgspec.msgpack.encode(msgspec.to_builtins(row, builtin_types=(bytes,)))
        return seal(self.keys.data, data, self.keys.label(f"row/{row_id.hex()}"))

    def _read(self) -> list[Content]:
        committed: dict[int, tuple[bytes, Content]] = {}
        for row_id, box in self._table.rows():
            data = row_id and box and unseal(self.keys.data, box, self.keys.label(f"row/{row_id.hex()}"))
            if not data:
                raise VaultDamaged(f"row {(row_id or b'').hex()} was altered")
            row = _decoder.decode(data)
            if row.commit > self.head.commits + 1:
                raise VaultDamaged("its heads are older than its rows")
            if row.position in committed:
                raise VaultDamaged(f"row {row_id.hex()} appears twice")
            if row.commit > self.head.commits:
                self._uncommitted.append(row_id)
            else:
                committed[row.position] = row_id, row.content
        if len(committed) < self.head.rows:
            raise VaultDamaged(f"{self.head.rows - len(committed)} of its {self.head.rows} rows are missing")
        ordered = [committed[position] for position in sorted(committed)]
        if Head().after([row_id for row_id, _ in ordered]).digest != self.head.digest:
            raise VaultDamaged("its rows are not the ones that were committed")
        return [content for _, content in ordered]


def _folder_of(vault_folder: Path, keys: Keys) -> Path:
    return vault_folder / f"{FOLDER_PREFIX}{keys.wrapped.generation}"

"""The rows sealed under one data key: an append-only log with atomic commits.

LanceDB adds files, and gets slower, with each append. So commits go to a small table of recent rows, which is folded
into the main table now and then. That costs the same however large the main table is.
"""

import itertools
import secrets
import shutil
from collections.abc import Iterator, Sequence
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

FOLDER_PREFIX, MAIN_TABLE, RECENT_PREFIX = "generation-", "rows", "recent-"
ROWS_AT_ONCE = 20_000
COMMITS_BETWEEN_FOLDS = 400
# It goes straight to the main table, so that no later save has to copy it.
LARGE_COMMIT = 1000
_decoder = msgspec.msgpack.Decoder(Row)


class Log:
    def __init__(self, folder: Path, keys: Keys, head: Head, *, create: bool = False) -> None:
        self.folder = folder
        self.keys = keys
        self.head = head
        self._main = Table(folder, MAIN_TABLE, create=create)
        self._recent = self._recent_table(head, create=create)
        self._uncommitted: dict[Table, list[bytes]] = {}

    @classmethod
    def create(cls, vault_folder: Path, keys: Keys, contents: Sequence[Content]) -> Self:
        folder = _folder_of(vault_folder, keys)
        files.make_folder(folder)
        log = cls(folder, keys, Head(folded=1), create=True)
        log._advance(Head().after(log._append(log._main, log._sealed(contents))).after_folding())
        files.sync_folder(vault_folder)
        return log

    @classmethod
    def open(cls, vault_folder: Path, keys: Keys) -> tuple[Self, list[Content]]:
        """Returns the committed contents, oldest first, having verified every one against the head."""
        folder = _folder_of(vault_folder, keys)
        log = cls(folder, keys, read_head(folder, keys))
        return log, log._read()

    @property
    def is_due_to_fold(self) -> bool:
        return self.head.commits - self.head.folded >= COMMITS_BETWEEN_FOLDS

    def commit(self, contents: Sequence[Content]) -> None:
        """Syncs the rows, then the head. If it raises OSError, the log is as it was."""
        self._drop_leftovers()
        if not self.is_due_to_fold and len(contents) < LARGE_COMMIT:
            self._advance(self.head.after(self._append(self._recent, self._sealed(contents))))
            return
        self._append(self._main, self._recent.rows())
        head = self.head.after(self._append(self._main, self._sealed(contents))).after_folding()
        emptied = self._recent_table(head, create=True)
        self._advance(head)
        self._recent = emptied

    def faulty_heads(self) -> list[str]:
        # A crash between the two renames leaves one copy a commit behind, which is no fault.
        copies = read_copies(self.folder, self.keys)
        return [name for name, head in copies.items() if head is None or head.commits < self.head.commits - 1]

    def _recent_table(self, head: Head, *, create: bool) -> Table:
        return Table(self.folder, f"{RECENT_PREFIX}{head.folded}", create=create)

    def _append(self, table: Table, rows: Iterator[tuple[bytes, bytes]]) -> list[bytes]:
        appended: list[bytes] = []
        while some := dict(itertools.islice(rows, ROWS_AT_ONCE)):
            appended += some
            self._uncommitted.setdefault(table, []).extend(some)
            table.append(list(some), list(some.values()))
        return appended

    def _advance(self, head: Head) -> None:
        write_head(self.folder, self.keys, head)
        self.head, self._uncommitted = head, {}

    def _drop_leftovers(self) -> None:
        stale = set(self.folder.glob(f"{RECENT_PREFIX}*")) - {self._recent.folder}
        if self._uncommitted or stale:
            write_head(self.folder, self.keys, self.head)  # a failed write may have replaced just one copy
        for table, row_ids in self._uncommitted.items():
            table.delete(row_ids)
        self._uncommitted = {}
        for folder in stale:
            shutil.rmtree(folder)

    def _sealed(self, contents: Sequence[Content]) -> Iterator[tuple[bytes, bytes]]:
        for position, content in enumerate(contents, self.head.rows):
            row_id, row = secrets.token_bytes(16), Row(position, self.head.commits + 1, content)
            # Times go in as text, since MessagePack's own timestamps drop the offset, and with it the local day.
            data = msgspec.msgpack.encode(msgspec.to_builtins(row, builtin_types=(bytes,)))
            yield row_id, seal(self.keys.data, data, self.keys.label(f"row/{row_id.hex()}"))

    def _unsealed(self, row_id: bytes, box: bytes) -> Row:
        data = row_id and box and unseal(self.keys.data, box, self.keys.label(f"row/{row_id.hex()}"))
        if not data:
            raise VaultDamaged(f"row {(row_id or b'').hex()} was altered")
        row: Row = _decoder.decode(data)
        if row.commit > self.head.commits + 1:
            raise VaultDamaged("its heads are older than its rows")
        return row

    def _read(self) -> list[Content]:
        committed: dict[int, tuple[bytes, Content]] = {}
        for table, last_commit in ((self._main, self.head.folded), (self._recent, self.head.commits)):
            for row_id, box in table.rows():
                row = self._unsealed(row_id, box)
                if row.commit > last_commit:
                    self._uncommitted.setdefault(table, []).append(row_id)
                elif row.position in committed:
                    raise VaultDamaged(f"row {row_id.hex()} appears twice")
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

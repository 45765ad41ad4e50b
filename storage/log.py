"""The rows sealed under one data key: an append-only log with atomic commits.

LanceDB adds a file, and gets slower, with each append. So commits go to a small table of recent rows, which is folded
into the main table now and then. That costs the same however large the main table is.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from storage import files, inventory
from storage.errors import VaultDamaged
from storage.frames import Frame, framed, unframed
from storage.head import Head, read_copies, read_head, write_head
from storage.keys import Keys
from storage.rows import Content, Row, Tombstone
from storage.safeguards import Safeguards
from storage.table import Table

FOLDER_PREFIX, MAIN_TABLE, RECENT_PREFIX = "generation-", "rows", "recent-"
ROWS_AT_ONCE = 5000
COMMITS_BETWEEN_FOLDS = 400
# It goes straight to the main table, so that no later save has to copy it.
LARGE_COMMIT = 1000


class Log:
    def __init__(self, folder: Path, keys: Keys, head: Head, *, create: bool = False) -> None:
        self.folder = folder
        self.keys = keys
        self.head = head
        self._main, self._recent = self._tables(create=create)
        self._is_tidy = False
        self._tombstones: set[Tombstone] = set()

    @classmethod
    def create(cls, vault_folder: Path, keys: Keys) -> Self:
        folder = folder_of(vault_folder, keys)
        files.make_folder(folder)
        log = cls(folder, keys, Head(safeguards=Safeguards()), create=True)
        log._advance(log.head, log._recent)
        files.sync_folder(vault_folder)
        return log

    @classmethod
    def open(cls, vault_folder: Path, keys: Keys) -> tuple[Self, list[Content]]:
        """Returns the committed contents, oldest first, having verified every file and row against the head."""
        folder = folder_of(vault_folder, keys)
        head = read_head(folder, keys)
        _require_intact(folder, head.files)
        log = cls(folder, keys, head)
        contents = log._read()
        log._tombstones = {content for content in contents if isinstance(content, Tombstone)}
        log.head = replace(head, safeguards=Safeguards().after(contents, len(log._tombstones)))
        return log, contents

    @property
    def is_due_to_fold(self) -> bool:
        return self.head.commits - self.head.folded >= COMMITS_BETWEEN_FOLDS

    @property
    def folds(self) -> int:
        """The number of data files in the main table."""
        return len(self._files_of(self._main)) - 1

    def commit(self, contents: Sequence[Content]) -> None:
        """Syncs the rows, then the head. If it raises OSError, the log is as it was."""
        self.tidy()
        self._is_tidy = False
        row_ids: list[bytes] = []
        frames = self._framed(contents, row_ids)
        tombstones = {content for content in contents if isinstance(content, Tombstone)} - self._tombstones
        safeguards = self.head.safeguards and self.head.safeguards.after(contents, len(tombstones))
        head = replace(self.head, safeguards=safeguards)
        if self.is_due_to_fold or len(contents) >= LARGE_COMMIT:
            _require_intact(self.folder, self._files_of(self._recent))
            _append(self._main, itertools.chain(self._recent.frames(), frames))
            head = head.after(row_ids).after_folding()
            self._advance(head, Table(self.folder, f"{RECENT_PREFIX}{head.folded}", create=True))
        else:
            _append(self._recent, frames)
            self._advance(head.after(row_ids), self._recent)
        self._tombstones |= tombstones

    def tidy(self) -> None:
        """Makes the disk hold what is committed and nothing else, whatever a crash or a failed write left."""
        if not self._is_tidy:
            write_head(self.folder, self.keys, self.head)  # a copy may be ahead, behind or damaged
            inventory.sweep(self.folder, self.head.files)
            self._main, self._recent = self._tables(create=False)
            self._is_tidy = True

    def faulty_heads(self) -> list[str]:
        # A crash between the two renames leaves one copy a commit behind, which is no fault.
        copies = read_copies(self.folder, self.keys)
        return [name for name, head in copies.items() if head is None or head.commits < self.head.commits - 1]

    def _tables(self, *, create: bool) -> tuple[Table, Table]:
        recent = f"{RECENT_PREFIX}{self.head.folded}"
        return Table(self.folder, MAIN_TABLE, create=create), Table(self.folder, recent, create=create)

    def _files_of(self, table: Table) -> inventory.Inventory:
        return {name: digest for name, digest in self.head.files.items() if name.startswith(table.folder.name)}

    def _advance(self, head: Head, recent: Table) -> None:
        # A data file that has vanished must stay listed, or nothing would tell of it.
        earlier = [name for table in (self._main, recent) for name in self._files_of(table) if "/data/" in name]
        needed = (*earlier, *self._main.needed_files(), *recent.needed_files())
        head = replace(head, files=inventory.taken(self.folder, needed, self.head.files))
        write_head(self.folder, self.keys, head)
        self.head, self._recent = head, recent
        with suppress(OSError):  # the commit stands, and the next one tidies up
            inventory.sweep(self.folder, head.files)
            self._is_tidy = True

    def _framed(self, contents: Sequence[Content], row_ids: list[bytes]) -> Iterator[Frame]:
        """Seals as it is read, so that a large commit is never in memory twice, and notes each id in `row_ids`."""
        for position, content in enumerate(contents, self.head.rows):
            frame = framed(Row(position, self.head.commits + 1, content), self.keys)
            row_ids.append(frame.id)
            yield frame

    def _read(self) -> list[Content]:
        committed: dict[int, tuple[bytes, Content]] = {}
        for table, last_commit in ((self._main, self.head.folded), (self._recent, self.head.commits)):
            for frame in table.frames():
                if not (row := unframed(frame, self.keys)):
                    raise VaultDamaged(f"row {frame.id.hex()} was altered, or swapped with another")
                if row.commit > self.head.commits + 1:
                    raise VaultDamaged("its heads are older than its rows")
                if row.commit <= last_commit:
                    if row.position in committed:
                        raise VaultDamaged(f"row {frame.id.hex()} appears twice")
                    committed[row.position] = frame.id, row.content
        if missing := [position for position in range(self.head.rows) if position not in committed]:
            raise VaultDamaged(f"{len(missing)} of its {self.head.rows} rows are missing, from number {missing[0] + 1}")
        ordered = [committed[position] for position in sorted(committed)]
        if Head().after([row_id for row_id, _ in ordered]).digest != self.head.digest:
            raise VaultDamaged("its rows are not the ones that were committed")
        return [content for _, content in ordered]


def folder_of(vault_folder: Path, keys: Keys) -> Path:
    return vault_folder / f"{FOLDER_PREFIX}{keys.wrapped.generation}"


def _append(table: Table, frames: Iterable[Frame]) -> None:
    waiting = iter(frames)
    while some := list(itertools.islice(waiting, ROWS_AT_ONCE)):
        table.append(some)


def _require_intact(folder: Path, listed: inventory.Inventory) -> None:
    if damage := inventory.discrepancies(folder, listed):
        raise VaultDamaged(*damage)

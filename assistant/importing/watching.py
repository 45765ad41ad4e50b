"""Keeps the watched folders in memory. Implements `WatchingPart` in assistant/app/interface.py."""

import logging
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path
from threading import Event, Thread

from msgspec.structs import replace

from assistant.base.crashes import note_crash
from assistant.base.errors import EXPECTED_ERRORS, InputError
from assistant.importing.catching_up import catch_up
from assistant.importing.files import storable
from assistant.importing.folder_state import MISSING, Seen, WatchedFolder, folders_in, store_folders, store_seen
from assistant.importing.imports import Imports
from assistant.importing.reports import ImportReport
from assistant.memory.store import Memory
from models.errors import Cancelled, ModelError
from models.progress import Progress
from storage.records import new_id

# The system tells of no change on a network disk, nor of a disk that comes back.
SECONDS_BETWEEN_LOOKS, SECONDS_WHILE_UNWATCHED = 60, 5
STEP_MILLISECONDS, CLOSING_SECONDS = 250, 5


class Watching:
    def __init__(self, memory: Memory, imports: Imports) -> None:
        self._memory = memory
        self._imports = imports
        self._thread: Thread | None = None
        self._look_again = Event()
        self._is_closed = False
        self._is_settled = True

    def listed(self) -> list[WatchedFolder]:
        folders = folders_in(self._memory)
        return [each if Path(each.path).is_dir() else replace(each, trouble=MISSING) for each in folders]

    def add(self, folder: WatchedFolder) -> Iterator[Progress | ImportReport]:
        real = Path(folder.path).expanduser().resolve()
        if not real.is_dir():
            raise InputError(f"{folder.path} is not a folder. To bring in a single file, import it.")
        if not Path(path := storable(real)).is_dir():
            raise InputError(f"The name of {path} has letters that cannot be stored as they are. Rename it.")
        with self._imports.alone():
            others = [each for each in self.listed() if each.path != path]
            for other in others:
                if real.is_relative_to(other.path) or Path(other.path).is_relative_to(real):
                    raise InputError(f"{other.path} is watched already, and one watched folder cannot lie in another.")
            old = next((each for each in self.listed() if each.path == path), WatchedFolder(path, batch=new_id()))
            folder = replace(
                old,
                own=old.own or folder.own,
                private=old.private or folder.private,
                me=folder.me or old.me,
                month_first=old.month_first if folder.month_first is None else folder.month_first,
                changed_at=None if folder.private else old.changed_at,
            )
            try:
                yield from self._catch_up(folder, afresh=True)  # which stores it, unless the user stops it first
            except InputError as error:
                raise InputError(f"{path} cannot be watched. {error}") from error
        self._look_again.set()

    def remove(self, path: str) -> None:
        names = {storable(path), storable(Path(path).expanduser().resolve())}
        if not (found := [each for each in self.listed() if each.path in names]):
            raise InputError(f"{path} is not watched. `dormouse watch list` shows what is.")
        self._look_again.set()  # which ends a pass in the background
        with self._imports.alone():
            store_folders(self._memory, [each for each in folders_in(self._memory) if each.path not in names])
            store_seen(self._memory, found[0], Seen())
        self._look_again.set()

    def refuse_to_undo(self, name: str) -> None:
        """A watch would take the files that it has seen for remembered."""
        for folder in self.listed():
            if name in (folder.batch, Path(folder.path).name):
                raise InputError(f"That is a watched folder. First run `dormouse watch remove {folder.path}`.")

    def catch_up(self) -> Generator[Progress | ImportReport, None, None]:
        if not self.listed():
            return
        while not self._imports.alone().acquire(timeout=STEP_MILLISECONDS / 1000):
            yield Progress("Waiting for an import")
        try:
            self._is_settled = True
            for folder in self.listed():
                try:
                    yield from self._catch_up(folder)
                except (InputError, ModelError, OSError) as error:
                    self._store(replace(folder, trouble=str(getattr(error, "strerror", error))))
        finally:
            self._imports.alone().release()

    def start(self) -> None:
        """Watches from now on, until `close`."""
        if not self._thread:
            self._thread = Thread(target=self._watch, name="watching", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._is_closed = True
        self._look_again.set()
        if self._thread:
            self._thread.join(CLOSING_SECONDS)

    def _catch_up(self, folder: WatchedFolder, afresh: bool = False) -> Iterator[Progress | ImportReport]:
        work = catch_up(self._memory, folder, self._imports.senses(), afresh)
        folder, is_settled = yield from self._imports.shown(work)
        self._is_settled &= is_settled
        self._store(folder)

    def _store(self, folder: WatchedFolder) -> None:
        folders = {each.path: each for each in (*folders_in(self._memory), folder)}
        store_folders(self._memory, list(folders.values()))

    def _watch(self) -> None:
        while True:
            self._look_again.clear()
            if self._is_closed:
                return
            try:
                with closing(self._occasions()) as occasions:
                    for _ in occasions:
                        self._in_the_background()
            except Exception as error:  # noqa: BLE001 (its message could quote a file)
                if not isinstance(error, (*EXPECTED_ERRORS, Cancelled)):
                    note_crash(error)
                self._look_again.wait(SECONDS_BETWEEN_LOOKS)

    def _in_the_background(self) -> None:
        has_news = False
        with closing(self.catch_up()) as events:
            for event in self._until_disturbed(events):
                has_news |= isinstance(event, ImportReport)
        if has_news:
            with closing(self._imports.index()) as steps:
                list(self._until_disturbed(steps))

    def _until_disturbed(self, events: Iterator[object]) -> Iterator[object]:
        return takewhile(lambda _: not self._look_again.is_set(), events)

    def _occasions(self) -> Generator[None, None, None]:
        """Yields whenever the folders may have changed, until they have to be watched anew."""
        present = self._present()
        if not present:
            yield
            self._look_again.wait(SECONDS_WHILE_UNWATCHED if self.listed() else None)
            return
        import watchfiles

        logging.getLogger("watchfiles").setLevel(logging.CRITICAL)  # it names files
        changes = watchfiles.watch(
            *present,
            watch_filter=None,
            step=STEP_MILLISECONDS,
            stop_event=self._look_again,
            rust_timeout=4 * STEP_MILLISECONDS,
            yield_on_timeout=True,
        )
        looked_at = -float("inf")
        with suppress(OSError, RuntimeError), closing(changes):  # the system's limit of watches may be reached
            for found in changes:
                if found or not self._is_settled or time.monotonic() - looked_at > SECONDS_BETWEEN_LOOKS:
                    yield
                    looked_at = time.monotonic()
                if present != self._present():
                    break
            return
        yield
        self._look_again.wait(SECONDS_WHILE_UNWATCHED)

    def _present(self) -> dict[str, int]:
        """Returns the folders that are there, each with its inode."""
        return {each.path: Path(each.path).stat().st_ino for each in self.listed() if Path(each.path).is_dir()}

"""Tells every process that has the vault's keys that `dormouse lock` has run.

Each lock leaves an empty file with a new name in `run/`. Unlike a message, a file also reaches a process that is
suspended, or is between two holders. An empty one needs no room for data on a full disk.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import TypeVar

from assistant.base import paths
from assistant.base.errors import Locked
from storage import files
from storage.records import new_id

T = TypeVar("T")
WATCH_SECONDS = 0.25


class Permit:
    """The right to use the vault, from one unlocking until the next `dormouse lock`."""

    def __init__(self) -> None:
        self._folder = paths.run_folder()
        self._earlier_locks = _locks_in(self._folder)
        self._withdrawn = False

    @property
    def is_withdrawn(self) -> bool:
        if _locks_in(self._folder) - self._earlier_locks:
            self._withdrawn = True
        return self._withdrawn

    def require(self) -> None:
        if self.is_withdrawn:
            raise Locked

    @contextmanager
    def required(self) -> Iterator[None]:
        """Raises Locked before or after the block, since a lock makes the block's result or failure meaningless."""
        self.require()
        try:
            yield
        except Exception:
            self.require()
            raise
        self.require()

    def while_valid(self, events: Generator[T, None, None]) -> Generator[T, None, None]:
        """Passes `events` on. After a lock, raises Locked in place of the next event, failure or end."""
        with self.required(), closing(events):
            for event in events:
                self.require()
                yield event

    def watch(self, on_withdrawal: Callable[[], None]) -> Callable[[], None]:
        """Calls `on_withdrawal` from a thread, soon after the next lock. Returns a function that ends the watch."""
        ended = Event()

        def wait() -> None:
            while not ended.wait(WATCH_SECONDS):
                if self.is_withdrawn:
                    on_withdrawal()
                    return

        Thread(target=wait, name="lock watcher", daemon=True).start()
        return ended.set


def withdraw_permits() -> None:
    files.make_folder(folder := paths.run_folder())
    earlier = _locks_in(folder)
    _flag().touch(0o600)
    (folder / f"lock-{new_id()}").touch(0o600)
    for lock in earlier:
        lock.unlink(missing_ok=True)


def was_left_locked() -> bool:
    """Whether `dormouse lock` has run, and nobody has opened the vault since."""
    return _flag().exists()


def note_unlocking() -> None:
    with suppress(OSError):
        _flag().unlink()


def _flag() -> Path:
    return paths.run_folder() / "locked"


def _locks_in(folder: Path) -> set[Path]:
    return set(folder.glob("lock-*"))

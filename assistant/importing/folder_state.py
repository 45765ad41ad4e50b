"""What the vault keeps of each watched folder, and what has changed in the folder since."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

import msgspec
from msgspec import Struct

from assistant.base.errors import InputError
from assistant.importing.files import is_shown, refuse_too_many, storable
from assistant.memory.store import Memory
from storage.records import Time, digest

# Blobs rather than records, so that no import can have a folder watched.
FOLDERS, FILES_OF = "watched folders", "watched files of {}"
SETTLING_SECONDS = 1.0
MISSING = "It is missing, or its disk is not mounted. Nothing was removed from memory."
_TEMPORARY = re.compile(r"^~|^#.*#$|(?:~|\.(?:tmp|temp|sw[a-p]|bak|part|partial|crdownload|download))$", re.IGNORECASE)

Stamp = tuple[int, int, int]  # a file's size, and when its content and its entry last changed


class WatchedFolder(Struct, frozen=True):
    path: str
    own: bool = False
    private: bool = False
    me: tuple[str, ...] = ()
    month_first: bool | None = None
    batch: str = ""  # all that comes from the folder counts as one import
    files: int = 0
    changed_at: Time | None = None
    trouble: str | None = None  # why it could not be caught up with
    unreadable: int = 0  # how many of its files could not be read


class SeenFile(Struct, frozen=True, array_like=True):
    stamp: Stamp
    messages: tuple[str, ...] = ()  # unlike a note, a message does not know its file
    is_readable: bool = True


class Seen(Struct, frozen=True):
    files: dict[str, SeenFile] = {}  # by the digest of each name, so that no forgotten name stays readable
    identity: tuple[int, int] = (0, 0)  # the folder's device and inode
    senses: tuple[str, ...] = ()  # that were there to read pictures and recordings


class Changes(NamedTuple):
    changed: dict[str, Stamp]  # by name
    gone: set[str]  # the digests of names
    is_settled: bool  # False while some file is still being written


def folders_in(memory: Memory) -> list[WatchedFolder]:
    with memory.vault() as vault:
        return msgspec.json.decode(vault.get_blob(FOLDERS) or b"[]", type=list[WatchedFolder])


def store_folders(memory: Memory, folders: Sequence[WatchedFolder]) -> None:
    with memory.vault() as vault:
        if list(folders) != folders_in(memory):
            vault.put_blob(FOLDERS, msgspec.json.encode(folders))


def seen_in(memory: Memory, folder: WatchedFolder) -> Seen:
    return msgspec.json.decode(memory.blob_if_intact(FILES_OF.format(folder.batch)) or b"{}", type=Seen)


def store_seen(memory: Memory, folder: WatchedFolder, seen: Seen) -> None:
    with memory.vault() as vault:
        vault.put_blob(FILES_OF.format(folder.batch), msgspec.json.encode(seen))


def key_of(name: str) -> str:
    return digest([name])


def identity_of(folder: Path) -> tuple[int, int]:
    return (status := folder.stat()).st_dev, status.st_ino


def changes_in(folder: Path, seen: Seen) -> Changes:
    """Opens no file. Raises InputError if the folder is not there."""
    if not folder.is_dir():
        raise InputError(MISSING)
    stamps = dict(_stamps(folder))
    gone = seen.files.keys() - map(key_of, stamps)
    # A disk that is not mounted leaves an empty folder of another disk in its place.
    if gone and not stamps and identity_of(folder) != seen.identity:
        raise InputError(MISSING)
    changed = {name: stamp for name, stamp in stamps.items() if stamp != _stamp_seen(name, seen)}
    if not (gone or any(abs(time.time() - stamp[1] / 1e9) < SETTLING_SECONDS for stamp in changed.values())):
        return Changes(changed, gone, is_settled=True)
    time.sleep(SETTLING_SECONDS)
    later = dict(_stamps(folder))
    settled = {name: stamp for name, stamp in changed.items() if later.get(name) == stamp}
    # What is gone may be on its way to another name.
    return Changes(settled, gone if later == stamps else set(), is_settled=later == stamps)


def _stamp_seen(name: str, seen: Seen) -> Stamp | None:
    return file.stamp if (file := seen.files.get(key_of(name))) else None


def _stamps(folder: Path) -> Iterator[tuple[str, Stamp]]:
    def refuse(error: OSError) -> None:
        raise InputError(f"A folder in it cannot be read ({error.strerror}). Nothing was removed from memory.")

    count = 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = filter(is_shown, folders)
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        refuse_too_many(count := count + len(names))
        for name in (name for name in names if is_shown(name) and not _TEMPORARY.search(name)):
            with suppress(FileNotFoundError):
                status = os.stat(f"{parent}/{name}")  # noqa: PTH116 (twice as fast)
                if S_ISREG(status.st_mode):
                    yield storable(prefix + name), (status.st_size, status.st_mtime_ns, status.st_ctime_ns)

"""What the vault keeps of each watched folder, and what has changed in the folder since."""

import os
import re
import time
from collections.abc import Sequence
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

import msgspec
from msgspec import Struct

from assistant.base.errors import InputError
from assistant.forgetting.aliases import alias_of
from assistant.importing.files import is_shown, refuse_too_many, storable
from assistant.importing.formats.registry import SUFFIXES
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
    device: int = 0
    messages: tuple[str, ...] = ()  # unlike a note, a message does not know its file
    is_readable: bool = True


UNSEEN, NEVER_READ = SeenFile((-1, 0, 0)), (0, 0, 0)


class Seen(Struct, frozen=True):
    files: dict[str, SeenFile] = {}  # by the digest of each name, so that no forgotten name stays readable
    identity: tuple[int, int] = (0, 0)  # the folder's device and inode
    senses: tuple[str, ...] = ()  # that were there to read pictures and recordings


class Changes(NamedTuple):
    present: dict[str, SeenFile]  # by name
    changed: dict[str, SeenFile]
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
    """Stays the same when forgetting gives a part of the name an alias."""
    return digest(map(alias_of, name.split("/")))


def identity_of(folder: Path) -> tuple[int, int]:
    return (status := folder.stat()).st_dev, status.st_ino


def changes_in(folder: Path, seen: Seen) -> Changes:
    """Opens no file. Raises InputError if the folder, or a disk within it, is not there."""
    if not folder.is_dir():
        raise InputError(MISSING)
    files, devices = _scanned(folder)
    keys = {name: key_of(name) for name in files}
    gone = seen.files.keys() - keys.values()
    # A disk that is not mounted leaves a folder of another disk in its place.
    devices |= {file.device for key, file in seen.files.items() if key not in gone}
    is_replaced = not files and identity_of(folder) != seen.identity
    if any(is_replaced or seen.files[key].device not in devices for key in gone):
        raise InputError(MISSING)
    changed = {name: file for name, file in files.items() if seen.files.get(keys[name], UNSEEN).stamp != file.stamp}
    if not (gone or any(abs(time.time() - file.stamp[1] / 1e9) < SETTLING_SECONDS for file in changed.values())):
        return Changes(files, changed, gone, is_settled=True)
    time.sleep(SETTLING_SECONDS)
    later, _ = _scanned(folder)
    settled = {name: file for name, file in changed.items() if later.get(name) == file}
    # What is gone may be on its way to another name.
    is_moving = later.keys() != files.keys() or any(keys[name] not in seen.files for name in changed.keys() - settled)
    return Changes(files, settled, set() if is_moving else gone, is_settled=later == files)


def _scanned(folder: Path) -> tuple[dict[str, SeenFile], set[int]]:
    """Returns the files by name, and the devices that the folders lie on."""

    def refuse(error: OSError) -> None:
        raise InputError(f"A folder in it cannot be read ({error.strerror}). Nothing was removed from memory.")

    files, devices = {}, set()
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = filter(is_shown, folders)
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        devices.add(device := Path(parent).stat().st_dev)
        for name in (name for name in names if is_shown(name) and not _TEMPORARY.search(name)):
            if stamp := _stamp_of(f"{parent}/{name}"):
                files[storable(prefix + name)] = SeenFile(stamp, device)
        refuse_too_many(len(files))
    return files, devices


def _stamp_of(path: str) -> Stamp | None:
    """Paths as plain text are twice as fast here."""
    if os.path.splitext(path)[1].lower() not in SUFFIXES:  # noqa: PTH122
        return NEVER_READ
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        if isinstance(error, FileNotFoundError) or Path(path).is_symlink():
            return None
        raise
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if S_ISREG(status.st_mode) else None

"""Private, synced writes. All of the vault's own files are changed through here."""

import errno
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

IS_MACOS, IS_WINDOWS = sys.platform == "darwin", sys.platform == "win32"
LOST = (errno.ENOENT, errno.EIO)
UNSUPPORTED = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY)
SECTOR_BYTES = 4096
RENAME_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.16, 0.3, 0.4, 0.5, 0.5)  # in seconds
# macOS keeps a file's attributes in `._NAME` on exFAT and on shares, and writes and deletes that file by itself.
COMPANION_PREFIX = "._"


def is_companion(name: str) -> bool:
    """Whether a relative path, written with slashes, names one of macOS's `._*` files."""
    return name.rpartition("/")[2].startswith(COMPANION_PREFIX)


def names_in(folder: Path) -> list[str]:
    """Lists a folder without macOS's `._*` files. A missing folder counts as empty."""
    names = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208 (speed)
    return [name for name in names if not name.startswith(COMPANION_PREFIX)]


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def write(path: Path, chunks: Iterable[bytes]) -> None:
    with writing(path) as file:
        file.writelines(chunks)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Writes over the file's present blocks, if it has any, so that what they held is gone."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
    with os.fdopen(descriptor, "wb") as file:
        yield file
        file.truncate()
        file.flush()
        _sync(descriptor)


def read(path: Path) -> bytes | None:
    """None if it is missing, or lies on a bad sector."""
    try:
        return path.read_bytes()
    except OSError as error:
        if error.errno not in LOST:
            raise
        return None


def read_around_bad_sectors(path: Path) -> bytes:
    """With zeros in their place."""
    if (whole := read(path)) is not None:
        return whole
    data = bytearray(path.stat().st_size)
    with path.open("rb", buffering=0) as file:
        for start in range(0, len(data), SECTOR_BYTES):
            with suppress(OSError):
                file.seek(start)
                file.readinto(memoryview(data)[start : start + SECTOR_BYTES])
    return bytes(data)


def rename(source: Path, target: Path) -> None:
    """Renames over `target`. Windows refuses while a virus scanner holds either file, so there it is tried again."""
    for pause in RENAME_PAUSES if IS_WINDOWS else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def remove_tree(folder: Path) -> None:
    """Deletes a folder with all its contents. Unlike `shutil.rmtree`, lets a `._*` file vanish along with its file."""
    for path in list(folder.iterdir()):
        if path.is_dir() and not path.is_symlink():
            remove_tree(path)
        else:
            path.unlink(missing_ok=True)
    folder.rmdir()


def shred(path: Path) -> None:
    if path.exists():
        write(path, [bytes(path.stat().st_size)])
        path.unlink()
        sync_folder(path.parent)


def sync_tree(folder: Path) -> None:
    for path in (*folder.rglob("*"), folder):
        if path.is_dir():
            sync_folder(path)
        elif not is_companion(path.name):
            path.chmod(0o600)
            with path.open("r+b") as file:
                _sync(file.fileno())


def sync_folder(path: Path) -> None:
    if IS_WINDOWS:  # Windows cannot open a folder, and NTFS journals its entries
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _sync(descriptor)
    finally:
        os.close(descriptor)


def _sync(descriptor: int) -> None:
    """Puts a file on the disk. On macOS, `fsync` stops at the drive's cache, and only `F_FULLFSYNC` empties that.

    All of the cache is emptied. So syncing a head also covers the files of LanceDB's that were synced before.
    """
    if IS_MACOS:
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # type: ignore[attr-defined,unused-ignore]
            return
        except OSError as error:
            if error.errno not in UNSUPPORTED:  # as on a share
                raise
    os.fsync(descriptor)

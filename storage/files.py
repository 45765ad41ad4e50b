"""Private, synced writes. All of the vault's own files are changed through here."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

LOST = (errno.ENOENT, errno.EIO)
SECTOR_BYTES = 4096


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
        os.fsync(descriptor)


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
    source.replace(target)


def shred(path: Path) -> None:
    if path.exists():
        write(path, [bytes(path.stat().st_size)])
        path.unlink()
        sync_folder(path.parent)


def sync_tree(folder: Path) -> None:
    for path in (*folder.rglob("*"), folder):
        if path.is_dir():
            sync_folder(path)
        else:
            path.chmod(0o600)
            with path.open("r+b") as file:
                os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    if os.name == "nt":  # Windows cannot open a folder, and NTFS journals its entries
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

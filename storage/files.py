"""Private, synced writes. All of the vault's own files are changed through here."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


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
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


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

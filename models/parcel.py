"""Models in one file, to carry to a machine that has no network. It is a plain zip, whose checksums show damage."""

import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from models.catalogue import CATALOGUE
from models.errors import ModelError
from models.progress import Progress
from models.store import ModelStore, sync

CHUNK = 2**22


def pack(store: ModelStore, names: Iterable[str], target: Path) -> Iterator[Progress]:
    sources = []
    for name in names:
        if name not in CATALOGUE:
            raise ModelError(f"{name} is not in the catalogue. A GGUF file of your own can simply be copied.")
        store.path(name)  # raises if it is missing
        sources += store.files_of(name)
    if target.exists():
        raise ModelError(f"{target} exists, and was left alone. Name a new file.")
    _require_room(target.parent, total := sum(path.stat().st_size for path in sources))
    draft, done = target.with_name(f"{target.name}.partial"), 0
    try:
        with zipfile.ZipFile(draft, "w") as parcel:
            for path in sources:
                with path.open("rb") as file, parcel.open(_name_of(path, store), "w", force_zip64=True) as member:
                    for size in _copied(file, member.write):
                        yield Progress("Packing", done := done + size, total, "bytes")
        sync(draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def unpack(store: ModelStore, source: Path) -> Iterator[Progress]:
    """Only the files of catalogue models are taken, each once all of it has been verified."""
    known = {_name_of(path, store): path for name in CATALOGUE for path in store.files_of(name)}
    try:
        with zipfile.ZipFile(source) as parcel:
            members = [info for info in parcel.infolist() if info.filename in known]
            if not members or any(info.compress_type != zipfile.ZIP_STORED or info.flag_bits & 1 for info in members):
                raise ModelError(f"{source} was not made by `dormouse models pack`.")
            store.folder.mkdir(parents=True, exist_ok=True)
            _require_room(store.folder, total := sum(info.file_size for info in members))
            done = 0
            for info in members:
                for size in _extracted(parcel, info, known[info.filename]):
                    yield Progress("Unpacking", done := done + size, total, "bytes")
    except (zipfile.BadZipFile, EOFError) as error:
        raise ModelError(f"{source} is damaged or incomplete ({error}). Copy it again.") from error


def _extracted(parcel: zipfile.ZipFile, info: zipfile.ZipInfo, path: Path) -> Iterator[int]:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f"{path.name}.partial")
    try:
        with parcel.open(info) as member, draft.open("wb") as file:
            yield from _copied(member, file.write)
        sync(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copied(source: IO[bytes], write: Callable[[bytes], int]) -> Iterator[int]:
    return map(write, iter(partial(source.read, CHUNK), b""))


def _name_of(path: Path, store: ModelStore) -> str:
    return path.relative_to(store.folder).as_posix()


def _require_room(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise ModelError(f"That needs {needed / 1e9:.1f} GB in {folder}, which has {free / 1e9:.1f} GB free.")

"""Lists the files in a folder or a zip, or a single file, in one form. Nothing is unpacked to disk."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from assistant.base.clock import modified_at
from assistant.base.errors import NOT_UTF8, InputError

LARGEST_UNPACKED = 8_000_000_000
MOST_FILES = 200_000
ZIP_MARK = b"PK\3\4"
REST_OF_AN_EXPORT = "other files of the export"
SIGNS_OF_AN_EXPORT = {"chat.html", "user.json", "users.json", "projects.json", "export_manifest.json"}
_OF_AN_EXPORT = re.compile(r"conversations(?:-\d+)?\.json", re.IGNORECASE)
_OF_WHATSAPP = re.compile(r"(?:_chat|.*whatsapp.*)\.txt", re.IGNORECASE)


@dataclass(frozen=True)
class SourceFile:
    """A file to import, on disk or in a zip."""

    path: str
    name: str  # the part of `path` below the folder or the zip
    size: int
    modified: datetime
    opener: Callable[[], IO[bytes]]
    rereadable: bool = True  # False for a pipe
    is_on_disk: bool = False  # and not in a zip

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        with reading(), self.opener() as stream:
            yield stream

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise InputError(f"it is larger than the limit of {limit:,} bytes")
        with self.opened() as stream:
            return stream.read(limit)


@dataclass(frozen=True)
class Found:
    files: list[SourceFile]
    is_collection: bool = True
    passed_over: list[tuple[str, str]] = field(default_factory=list)  # a reason and a name
    broken: list[tuple[str, InputError]] = field(default_factory=list)  # the zips within that cannot be opened


@contextmanager
def files_in(path: Path, only: Container[str] | None = None) -> Iterator[Found]:
    """Provides the files at `path` or, of a folder, `only` those so named. A zip stays open until the block ends."""
    with ExitStack() as stack:
        with reading():
            suffix = path.suffix.lower()
            if path.is_dir():
                found = _in_folder(path)
                if only is not None:
                    passed_over = [(reason, name) for reason, name in found.passed_over if name in only]
                    found = Found([file for file in found.files if file.name in only], passed_over=passed_over)
                found = _with_zipped_exports(found, stack)
            elif suffix == ".zip" or (not suffix and path.is_file() and _start_of(path) == ZIP_MARK):
                archive = stack.enter_context(zipfile.ZipFile(path))
                found = _without_the_rest_of_exports(_members(archive, storable(path.resolve()), modified_at(path)))
                _refuse_too_large(found.files)
                found = _with_zipped_exports(found, stack)
            else:
                found = Found([_on_disk(path, path.name)], is_collection=False)
        yield found


def storable(name: object) -> str:
    """Returns a file name as valid text, in NFC.

    macOS spells accents in file names apart from their letters, and Linux allows names that are not text.
    """
    return unicodedata.normalize("NFC", str(name).encode(errors="replace").decode())


def _in_folder(folder: Path) -> Found:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read ({error.strerror})")

    files: dict[str, SourceFile] = {}  # by their real paths, so that a link to one of them adds nothing
    passed_over = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(filter(is_shown, folders))
        for path in (Path(parent, name) for name in (*folders, *sorted(filter(is_shown, names)))):
            name = storable(path.relative_to(folder).as_posix())
            if path.is_file():
                file = _on_disk(path, name)
                if not (path.is_symlink() and file.path in files):
                    files[file.path] = file
            elif path.is_symlink():
                passed_over.append(("links to folders" if path.is_dir() else "links that lead nowhere", name))
        refuse_too_many(len(files))
    found = _without_the_rest_of_exports(list(files.values()))
    found.passed_over.extend(passed_over)
    return found


def _on_disk(path: Path, name: str) -> SourceFile:
    where, size = storable(path.resolve()), path.stat().st_size
    return SourceFile(where, storable(name), size, modified_at(path), lambda: path.open("rb"), path.is_file(), True)


def _members(archive: zipfile.ZipFile, where: str, modified: datetime, prefix: str = "") -> list[SourceFile]:
    refuse_too_many(len(archive.infolist()))
    return [
        SourceFile(
            f"{where}/{storable(info.filename)}",
            prefix + storable(info.filename),
            info.file_size,
            _time_of(info) or modified,
            partial(_open_member, archive, info),
        )
        for info in archive.infolist()
        if PurePosixPath(info.filename).name
        and not info.is_dir()
        and all(map(is_shown, PurePosixPath(info.filename).parts))
    ]


def _with_zipped_exports(found: Found, stack: ExitStack) -> Found:
    """Puts the chats of each zip among the files in the zip's place. Other zips, and deeper ones, stay shut."""
    result, unpacked = Found([], passed_over=found.passed_over), []
    for file in found.files:
        try:
            members = _members_if_chats(file, stack) if file.suffix == ".zip" else []
        except InputError as error:
            result.broken.append((file.name, error))
            continue
        chats = list(filter(_holds_chats, members))
        result.files.extend(chats or [file])
        result.passed_over.extend((REST_OF_AN_EXPORT, member.name) for member in members if not _holds_chats(member))
        unpacked += chats
        refuse_too_many(len(result.files) + len(result.passed_over) if members else 0)
    _refuse_too_large(unpacked)
    return result


def _members_if_chats(file: SourceFile, stack: ExitStack) -> list[SourceFile]:
    """Returns the members of a zip that holds chats, and keeps that zip open. Any other zip gives none."""
    with ExitStack() as own, reading():
        archive = own.enter_context(zipfile.ZipFile(own.enter_context(file.opener())))
        members = _members(archive, file.path, file.modified, f"{file.name}/")
        if not any(map(_holds_chats, members)):
            return []
        stack.enter_context(own.pop_all())
    return members


def _holds_chats(file: SourceFile) -> bool:
    name = PurePosixPath(file.name).name
    return bool(_OF_AN_EXPORT.fullmatch(name) or _OF_WHATSAPP.fullmatch(name))


def _refuse_too_large(members: list[SourceFile]) -> None:
    # A member never gives more than it declares.
    if sum(member.size for member in members) > LARGEST_UNPACKED:
        raise InputError(f"it expands past the limit of {LARGEST_UNPACKED:,} bytes")


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise InputError("it has a password. Unpack the zip, and import the folder")
    # Python expands the other methods without any bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is compressed in an unusual way. Unpack the zip, and import the folder")
    return archive.open(info)


def _time_of(info: zipfile.ZipInfo) -> datetime | None:
    try:
        return datetime(*info.date_time).astimezone()
    except ValueError:
        return None


def _without_the_rest_of_exports(files: list[SourceFile]) -> Found:
    """Leaves out the pictures, uploads and account data beside exported chats, which are not the user's notes."""
    names = [PurePosixPath(file.name) for file in files]
    homes = {name.parent for name in names if _OF_AN_EXPORT.fullmatch(name.name)}
    homes &= {name.parent for name in names if name.name in SIGNS_OF_AN_EXPORT}
    found = Found([])
    for file, name in zip(files, names, strict=True):
        if _OF_AN_EXPORT.fullmatch(name.name) or homes.isdisjoint(name.parents):
            found.files.append(file)
        else:
            found.passed_over.append((REST_OF_AN_EXPORT, file.name))
    return found


def is_shown(name: str) -> bool:
    return not name.startswith((".", "~$")) and name != "__MACOSX"


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(ZIP_MARK))


def refuse_too_many(count: int) -> None:
    if count > MOST_FILES:
        raise InputError(f"it holds more than the limit of {MOST_FILES:,} files")


@contextmanager
def reading() -> Iterator[None]:
    """Turns a failure to read a file into an InputError that is worded for the user."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(NOT_UTF8) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"the zip is damaged or incomplete ({error}). Download it again") from error
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror or error})") from error

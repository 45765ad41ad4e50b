"""Brings memory up to date with one watched folder."""

from collections.abc import Generator, Iterator
from pathlib import Path

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.forgetting.aliases import comparable
from assistant.importing.folder_state import (
    Changes,
    Seen,
    SeenFile,
    WatchedFolder,
    changes_in,
    identity_of,
    key_of,
    seen_in,
    store_seen,
)
from assistant.importing.importer import Importer
from assistant.importing.reports import ImportReport, ImportRequest
from assistant.importing.versions import is_gone
from assistant.memory.store import Memory
from models.catalogue import SENSES
from models.progress import Progress
from models.senses import Senses
from storage.records import Message, Note, of_kind


def catch_up(
    memory: Memory, folder: WatchedFolder, senses: Senses
) -> Generator[Progress | ImportReport, None, tuple[WatchedFolder, bool]]:
    """Yields a report, if there is news. Returns the folder as it now stands, and whether its files are at rest."""
    seen, ready = seen_in(memory, folder), tuple(name for name in SENSES if not senses.lack_of(name))
    if not set(ready) <= set(seen.senses):  # what was passed over can now be read
        seen = replace(seen, files={key: replace(file, stamp=(0, 0, 0)) for key, file in seen.files.items()})
    changes = changes_in(Path(folder.path), seen)
    if folder.changed_at and not (changes.changed or changes.gone):
        return replace(folder, trouble=None), changes.is_settled
    # A mark that the user took off a file must not come back, so the folder is marked only at first.
    private = folder.private and not folder.changed_at
    request = ImportRequest(
        folder.path, folder.own, private, me=folder.me, month_first=folder.month_first, may_be_empty=True
    )
    importer = Importer(memory, request, senses, folder.batch)
    yield from importer.read(only=changes.changed)
    files = _files_after(seen, changes, importer)
    held, held_before = ({id_ for file in some.values() for id_ in file.messages} for some in (files, seen.files))
    lost = of_kind(filter(None, map(memory.get, held_before - held)), Message)
    returned = of_kind(filter(None, map(memory.get, held - held_before)), Message)
    importer.retire(
        [*(said for said in lost if _is_from(said, folder)), *(_deleted_notes(memory, folder) if changes.gone else ())],
        back=[said for said in returned if said.replaced_in == folder.batch],
    )
    report = importer.finish()
    store_seen(memory, folder, Seen(files, identity_of(Path(folder.path)), ready))
    yield report
    unreadable = sum(not file.is_readable for file in files.values())
    return replace(folder, files=len(files), changed_at=now(), trouble=None, unreadable=unreadable), changes.is_settled


def _files_after(seen: Seen, changes: Changes, importer: Importer) -> dict[str, SeenFile]:
    """A file that could not be read keeps what it had."""
    files = {key: file for key, file in seen.files.items() if key not in changes.gone}
    for name, stamp in changes.changed.items():
        before, is_readable = files.get(key_of(name), SeenFile(stamp)), name not in importer.unreadable
        messages = {*importer.messages_of.get(name, ()), *(() if is_readable else before.messages)}
        files[key_of(name)] = SeenFile(stamp, tuple(messages), is_readable)
    return files


def _is_from(said: Message, folder: WatchedFolder) -> bool:
    """What another import brought does not depend on the folder."""
    return said.origin.batch == folder.batch and not said.replaced_in


def _deleted_notes(memory: Memory, folder: WatchedFolder) -> Iterator[Note]:
    top = comparable(folder.path)
    paths = {note.place.path for note in memory.live(Note) if note.place}
    gone = {path for path in paths if comparable(path).is_relative_to(top) and is_gone(path)}
    return (note for note in memory.live(Note) if note.place and note.place.path in gone)

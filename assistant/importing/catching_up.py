"""Brings memory up to date with one watched folder."""

import errno
from collections.abc import Generator
from functools import cache
from pathlib import Path, PurePath

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.forgetting.aliases import comparable
from assistant.importing.folder_state import (
    UNSEEN,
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
from assistant.importing.formats import calendar, contacts
from assistant.importing.importer import Importer
from assistant.importing.known_events import is_matched_across_files
from assistant.importing.reports import ImportReport, ImportRequest
from assistant.memory.receipts import receipts_in
from assistant.memory.store import Memory
from models.catalogue import SENSES
from models.progress import Progress
from models.senses import Senses
from storage.records import Checkpoint, Message, Note, of_kind


def catch_up(
    memory: Memory, folder: WatchedFolder, senses: Senses, afresh: bool = False
) -> Generator[Progress | ImportReport, None, tuple[WatchedFolder, bool]]:
    """Yields a report, if there is news. Returns the folder as it now stands, and whether its files are at rest."""
    seen, ready = seen_in(memory, folder), tuple(name for name in SENSES if not senses.lack_of(name))
    if afresh or not set(ready) <= set(seen.senses):  # what was passed over may now be read
        seen = replace(seen, files={key: replace(file, stamp=UNSEEN.stamp) for key, file in seen.files.items()})
    changes = changes_in(Path(folder.path), seen)
    if not (afresh or changes.changed or changes.gone):
        return replace(folder, trouble=None), changes.is_settled
    if any(map(is_matched_across_files, _notes_of(changes.gone, memory, folder))):  # another file may have them too
        suffixes = (*calendar.FORMAT.suffixes, *contacts.FORMAT.suffixes)
        changes.changed.update(
            {name: each for name, each in changes.present.items() if name.lower().endswith(suffixes)}
        )
    # A mark that the user took off a file must not come back, so the folder is marked only at first.
    private = folder.private and not folder.changed_at
    request = ImportRequest(
        folder.path, folder.own, private, me=folder.me, month_first=folder.month_first, may_be_empty=True
    )
    importer = Importer(memory, request, senses, folder.batch)
    yield from importer.read(only=changes.changed)
    files = _files_after(seen, changes, importer)
    held, held_before = ({id_ for file in some.values() for id_ in file.messages} for some in (files, seen.files))
    returned = of_kind(filter(None, map(memory.get, held - held_before)), Message)
    importer.retire(
        [*_held_by_no_other(held_before - held, memory, folder), *_notes_of(changes.gone, memory, folder)],
        back=[said for said in returned if said.replaced_in == folder.batch],
    )
    report = importer.finish()
    store_seen(memory, folder, Seen(files, identity_of(Path(folder.path)), ready))
    yield report
    unreadable = sum(not file.is_readable for file in files.values())
    return replace(folder, files=len(files), changed_at=now(), trouble=None, unreadable=unreadable), changes.is_settled


def _files_after(seen: Seen, changes: Changes, importer: Importer) -> dict[str, SeenFile]:
    """A file that could not be read keeps what it had. If the disk was at fault, it is tried again."""
    files = {key: file for key, file in seen.files.items() if key not in changes.gone}
    for name, file in changes.changed.items():
        before, error = files.get(key_of(name), UNSEEN), importer.unreadable.get(name)
        messages = {*importer.messages_of.get(name, ()), *(before.messages if error else ())}
        may_pass = error and isinstance(error.__cause__, OSError) and error.__cause__.errno not in (None, errno.EACCES)
        files[key_of(name)] = SeenFile(
            before.stamp if may_pass else file.stamp, file.device, tuple(messages), not error
        )
    return files


def _held_by_no_other(ids: set[str], memory: Memory, folder: WatchedFolder) -> list[Message]:
    receipts = receipts_in(memory.all(Checkpoint) if ids else ())
    ids = ids.difference(*(receipt.shared for batch, receipt in receipts.items() if batch != folder.batch))
    found = of_kind(filter(None, map(memory.get, ids)), Message)
    return [said for said in found if said.origin.batch == folder.batch and not said.replaced_in]


def _notes_of(gone: set[str], memory: Memory, folder: WatchedFolder) -> list[Note]:
    top = comparable(folder.path)

    @cache
    def has_gone(path: str, name: str | None) -> bool:
        """A note may come from within a zip, or through a link from outside the folder."""
        inside = comparable(path).relative_to(top) if comparable(path).is_relative_to(top) else PurePath(name or "")
        return any(key_of(each.as_posix()) in gone for each in (inside, *inside.parents))

    return [
        note
        for note in (memory.live(Note) if gone else ())
        if note.place and has_gone(note.place.path, note.place.file if note.origin.batch == folder.batch else None)
    ]

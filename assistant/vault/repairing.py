"""Makes a new vault of all that a damaged vault still holds, and leaves the damaged vault alone."""

import shutil
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from assistant.base import paths
from assistant.base.clock import now
from assistant.memory.curation import restated
from assistant.memory.provenance import references, without
from storage import files
from storage.blobs import BlobFolder
from storage.contents import Contents
from storage.founding import building, fill, require_vault
from storage.lock import VaultLock
from storage.records import Fact, Record, of_kind
from storage.rows import Copies, Copy, Entry, Removal
from storage.salvage import Gap, salvage


class RepairReport(Struct, frozen=True, tag="repaired"):
    home: str
    records: int
    gaps: tuple[Gap, ...]
    end_is_known: bool
    lost_ids: tuple[str, ...]  # of the lost records that others refer to
    restated: tuple[Fact, ...]  # facts that lost their messages, and are now statements of their own
    dropped: int  # derived records that lost their basis, which sleep makes again
    lost_blobs: tuple[str, ...]


def repair(secret: str, into: str | None = None) -> RepairReport:
    """Builds the repaired vault in the home folder `into`, with the same passphrase and recovery code."""
    folder = paths.vault_folder()
    require_vault(folder)
    home = paths.for_a_copy(into) if into else paths.unused_home("repaired")
    paths.for_a_copy(str(home / folder.name))
    with VaultLock(folder):
        keys, contents, gaps, end_is_known, lost_blobs = salvage(folder, secret)
        records = {id_: entry.record for id_, entry in contents.entries.items()}
        lost = {id_ for record in records.values() for id_ in references(record) if id_ not in records}
        orphans = [fact for fact in of_kind(records.values(), Fact) if lost & set(fact.sources[: fact.wording_sources])]
        dropped = _relink(contents, records, orphans, lost)
        number = max((copy.number for copy in contents.copies), default=0) + 1
        contents.take_in([Copies((*contents.copies, Copy(number, str(folder), now(), is_backup=False)))])
        with building(home / folder.name) as draft:
            for blob in contents.blobs.values():
                files.make_folder(BlobFolder(draft).path_of(blob).parent)
                shutil.copyfile(BlobFolder(folder).path_of(blob), BlobFolder(draft).path_of(blob))
            fill(draft, keys.next_generation(), contents.as_rows())
            files.sync_tree(draft)
    losses = tuple(sorted(lost)), tuple(orphans), dropped, tuple(lost_blobs)
    return RepairReport(str(home), len(contents.entries), tuple(gaps), end_is_known, *losses)


def _relink(contents: Contents, records: Mapping[str, Record], orphans: list[Fact], lost: set[str]) -> int:
    """Removes every reference to the `lost` records. Returns how many derived records had to go as a result."""
    kept = {record.id: record for fact in orphans for record in restated(fact)}
    relinked, gone = without({**records, **kept}.values(), dict.fromkeys(lost))
    for record in (*kept.values(), *relinked):
        contents.take_in([replace(contents.entries.get(record.id) or Entry(record), record=record)])
    contents.take_in(map(Removal, gone))
    return len(gone - lost)

"""Makes a new vault of all that a damaged vault still holds, and leaves the damaged vault alone."""

import shutil
from collections.abc import Mapping
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from assistant.base import paths
from assistant.base.clock import now
from assistant.memory.curation import restated
from assistant.memory.privacy import PRIVATE_SOURCES
from assistant.memory.provenance import references, without
from assistant.tools.servers.registered import SERVERS, keep_vouched_for
from assistant.vault.forgotten import forget_again
from assistant.vault.grants import IN_FORCE, SET_ASIDE, grants_in, names_of
from assistant.vault.marks import newly_marked, possibly_hidden
from storage import files
from storage.blobs import BlobFolder
from storage.contents import Contents
from storage.founding import building, fill, require_vault
from storage.lock import VaultLock
from storage.records import Fact, Record, of_kind
from storage.remains import Remains
from storage.rows import BlobRemoval, Copies, Copy, Entry, Removal
from storage.salvage import Gap, salvage
from storage.vault import Vault


class Precautions(Struct, frozen=True):
    """What was done because a lost row may have been a private mark, a revocation or a part of a forgetting."""

    marked_private: tuple[str, ...]  # ids
    all_marked: bool  # a mark may be lost, and nothing tells whose
    private_sources_lost: bool  # the marks on folders, files and conversations are lost, or may be
    all_revoked: bool
    revoked: tuple[str, ...]  # the clients, as far as their names are known
    forgotten: int  # records that an unfinished forgetting had erased, and that were erased again
    shortened: int  # notes that lost a forgotten part again
    tombstones_lost: bool  # an import may no longer skip all that was forgotten


class RepairReport(Struct, frozen=True, tag="repaired"):
    home: str
    records: int
    gaps: tuple[Gap, ...]
    end_is_known: bool
    lost_ids: tuple[str, ...]  # of the lost records that others refer to
    restated: tuple[Fact, ...]  # facts that lost their messages, and are now statements of their own
    dropped: int  # derived records that lost their basis, which sleep makes again
    lost_blobs: tuple[str, ...]
    precautions: Precautions


def repair(secret: str, into: str | None = None) -> RepairReport:
    """Builds the repaired vault in the home folder `into`, with the same passphrase and recovery code."""
    folder = paths.vault_folder()
    require_vault(folder)
    home = paths.for_a_copy(into) if into else paths.unused_home("repaired")
    paths.for_a_copy(str(home / folder.name))
    with VaultLock(folder):
        keys, contents, gaps, end_is_known, lost_blobs, doubts = salvaged = salvage(folder, secret)
        records = {id_: entry.record for id_, entry in contents.entries.items()}
        lost = {id_ for record in records.values() for id_ in references(record) if id_ not in records}
        orphans = [fact for fact in of_kind(records.values(), Fact) if lost & set(fact.sources[: fact.wording_sources])]
        hidden = possibly_hidden(records) if lost else set()
        dropped = _relink(contents, records, orphans, lost)
        precautions = _fail_closed(Remains(folder, salvaged), hidden)
        number = max((copy.number for copy in contents.copies), default=0) + 1
        contents.take_in([Copies((*contents.copies, Copy(number, str(folder), now(), is_backup=False)))])
        with building(home / folder.name) as draft:
            for blob in contents.blobs.values():
                files.make_folder(BlobFolder(draft).path_of(blob).parent)
                shutil.copyfile(BlobFolder(folder).path_of(blob), BlobFolder(draft).path_of(blob))
            fill(draft, keys.next_generation(), contents.as_rows())
            files.sync_tree(draft)
            saved = len(contents.entries)
            if doubts.blobs and SERVERS in contents.blobs:  # a later removal may be what was lost
                with closing(Vault.open(draft, keys.master)) as vault:
                    keep_vouched_for(vault, [])
            if doubts.erasure:
                with closing(Vault.open(draft, keys.master)) as vault:
                    erased, shortened = forget_again(vault, Remains(folder, salvaged))
                    precautions, saved = replace(precautions, forgotten=erased, shortened=shortened), len(vault.entries)
                    orphans = [fact for fact in orphans if fact.id in vault.entries]
    losses = tuple(sorted(lost)), tuple(orphans), dropped, tuple(lost_blobs)
    return RepairReport(str(home), saved, tuple(gaps), end_is_known, *losses, precautions)


def _fail_closed(remains: Remains, hidden: set[str]) -> Precautions:
    """Marks records private, and revokes tokens, as far as the losses demand. `hidden` must stay withheld."""
    _, contents, _, _, lost_blobs, doubts = remains.salvaged
    sources_lost = PRIVATE_SOURCES in lost_blobs or (doubts.blobs and PRIVATE_SOURCES not in contents.blobs)
    all_marked = doubts.marks or sources_lost
    records = {id_: entry.record for id_, entry in contents.entries.items()}
    marks = newly_marked(records, records if all_marked else [doubts.unmarked or ""], hidden)
    contents.take_in(replace(contents.entries[record.id], record=record) for record in marks)
    # Without the marks on folders, the next import would hand their new files to clients.
    all_revoked = doubts.blobs or sources_lost or IN_FORCE in lost_blobs
    revoked = names_of(grants_in(remains)) if all_revoked else ()
    if all_revoked:
        contents.take_in(map(BlobRemoval, (IN_FORCE, SET_ASIDE)))
    ids = tuple(record.id for record in marks)
    return Precautions(ids, all_marked, sources_lost, all_revoked, revoked, 0, 0, doubts.tombstones)


def _relink(contents: Contents, records: Mapping[str, Record], orphans: list[Fact], lost: set[str]) -> int:
    """Removes every reference to the `lost` records. Returns how many derived records had to go as a result."""
    kept = {record.id: record for fact in orphans for record in restated(fact)}
    relinked, gone = without({**records, **kept}.values(), dict.fromkeys(lost))
    for record in (*kept.values(), *relinked):
        contents.take_in([replace(contents.entries.get(record.id) or Entry(record), record=record)])
    contents.take_in(map(Removal, gone))
    return len(gone - lost)

"""Gives a restored vault the revocations, private marks and forgetting of the vault that is being replaced."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from assistant.memory.privacy import PRIVATE_SOURCES
from assistant.tools.servers.registered import keep_vouched_for, servers_in
from assistant.vault.forgotten import Forgotten, forget_again, note_taken_back
from assistant.vault.grants import IN_FORCE, SET_ASIDE, grants_in, names_of, store_grants
from assistant.vault.marks import marks_from, unite_private_sources
from storage.records import Record
from storage.remains import Remains
from storage.vault import Vault

# What there was to carry over from. "damaged" means that a revocation, a mark or a forgetting may be lost.
Predecessor = Literal["read", "damaged", "unrelated", "unopened", "none"]


class CarriedOver(Struct, frozen=True):
    predecessor: Predecessor
    revoked: tuple[str, ...]  # the clients whose tokens the copy had, and which do not work
    clients_left_behind: tuple[str, ...]  # those that only the replaced vault has
    marked_private: int  # records
    private_sources: int  # folders, files and conversations
    forgotten: int  # records that were erased
    shortened: int  # notes that lost a forgotten part


def carry_over(restored: Vault, present: Remains | None, was_there: bool) -> CarriedOver:
    """Changes `restored`, a draft. `present` is None if no vault `was_there`, or if that vault could not be opened."""
    predecessor = _kind_of(present, restored) if present else "unopened" if was_there else "none"
    marked, sources, forgotten = 0, 0, Forgotten()
    if present:
        marks = marks_from(_records_of(present), _records_of(restored), present.salvaged.doubts.unmarked)
        if marks:  # before forgetting, which hands a message's mark on to the facts that stay
            restored.commit([replace(restored.entries[record.id], record=record) for record in marks])
        sources = unite_private_sources(present, restored)
        forgotten = forget_again(restored, present)
        note_taken_back(restored, present)
        marked = sum(record.id in restored.entries for record in marks)
    # A revocation leaves no trace, so a token works only if the present vault vouches for that token.
    in_force = grants_in(present) if present else []
    vouched = [*in_force, *grants_in(present, SET_ASIDE)] if present and predecessor != "damaged" else []
    own = grants_in(restored)
    store_grants(restored, [grant for grant in own if grant in vouched])
    store_grants(restored, [grant for grant in vouched if grant not in own], SET_ASIDE)
    keep_vouched_for(restored, servers_in(present) if present and predecessor != "damaged" else [])
    revoked = names_of([grant for grant in own if grant not in vouched])
    left_behind = names_of([grant for grant in in_force if grant not in own])
    return CarriedOver(predecessor, revoked, left_behind, marked, sources, *forgotten)


def _kind_of(present: Remains, restored: Vault) -> Predecessor:
    doubts, lost_blobs = present.salvaged.doubts, present.salvaged.lost_blobs
    if doubts.marks or doubts.tombstones or doubts.blobs or {IN_FORCE, PRIVATE_SOURCES}.intersection(lost_blobs):
        return "damaged"
    return "read" if present.keys.permanent == restored.keys.permanent else "unrelated"


def _records_of(vault: Vault) -> dict[str, Record]:
    return {id_: entry.record for id_, entry in vault.entries.items()}

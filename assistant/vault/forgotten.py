"""Forgets again, in a restored or repaired vault, what another vault says was forgotten."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from assistant.base import paths
from assistant.forgetting.bans import without_the_banned
from assistant.forgetting.plan import ForgetPlan, carry_out, plan
from assistant.forgetting.request import ForgetRequest
from assistant.memory.provenance import Records
from assistant.memory.store import Memory
from assistant.vault.successors import relabelled_as, successors_in
from models.encoders import Embedder
from models.store import ModelStore
from storage.records import Change, Checkpoint, Fact, Note, Record, Reminder, of_kind
from storage.remains import Remains
from storage.vault import Vault

# An empty blob, whose sources are what a replaced vault held in spite of its tombstones, such as a message that was
# imported again. The way back spares those. Its sources are absent, so any later forgetting drops the blob.
TAKEN_BACK = "taken back"


class Forgotten(NamedTuple):
    erased: int = 0
    shortened: int = 0  # notes that lost a part


def forget_again(vault: Vault, witness: Remains) -> Forgotten:
    """Erases from `vault` what `witness` has forgotten, with all that rests on that, and purges the disk.

    Nothing that `witness` still holds is erased: the user has seen one preview, and gets no second.
    """
    memory = Memory(vault, Embedder(ModelStore(paths.models_folder())))  # the model is never loaded
    before = _records_in(memory)
    is_ahead = witness.keys.permanent == vault.keys.permanent and vault.add_tombstones(witness.tombstones) > 0
    successors = successors_in(witness, before)
    held = _held(before, witness)
    others = [record for id_, record in before.items() if id_ not in held and id_ not in successors]
    gone = {record.id for record in others if _is_gone(record, witness)}
    for note in of_kind(others, Note):
        if not (rest := without_the_banned(note, witness.is_banned)):
            gone.add(note.id)
        elif rest != note and note.id not in gone:
            successors[note.id] = rest
    # A fact may have gone only because one of its messages did, and the others must not follow.
    gone -= {fact.id for fact in of_kind(others, Fact) if not gone.issuperset(fact.sources)}
    shortened = {id_ for id_, rest in successors.items() if rest.text != before[id_].text}
    if gone or shortened:
        _erase(memory, gone | shortened, spared={*held, *successors})
    staying = {id_: record for id_, record in _records_in(memory).items() if id_ in successors}
    erased = [record for id_, record in before.items() if id_ not in vault.entries]
    vault.drop_blobs([name for name, blob in vault.blobs.items() if not shortened.isdisjoint(blob.sources)])
    memory.save(
        [replace(successors[id_], sources=record.sources) for id_, record in staying.items()],
        removed={id_: successors[id_].id for id_ in staying if successors[id_].id != id_},
    )
    # Of two names for one thing, the later is that of the vault which has forgotten more.
    renamed = list(relabelled_as(witness, _records_in(memory))) if is_ahead else []
    if staying or renamed:
        memory.erase([], renamed, [], mark=False)  # for the purge, which takes the old words off the disk
    while vault.awaits_purge:
        vault.purge_some()
    return Forgotten(sum(not isinstance(one, Change | Checkpoint) for one in erased), len(shortened & staying.keys()))


def note_taken_back(vault: Vault, replaced: Remains) -> None:
    """Notes in `vault` what `replaced` holds in spite of tombstones, and `vault` lacks."""
    records = {id_: entry.record for id_, entry in replaced.entries.items() if id_ not in vault.entries}
    ids = {id_ for id_, record in records.items() if _is_touched(record, vault)} | set(_taken_back(replaced))
    if ids and not replaced.salvaged.doubts.erasure:
        vault.put_blob(TAKEN_BACK, b"", sorted(ids))
    else:
        vault.drop_blobs([TAKEN_BACK])


def _taken_back(vault: Vault) -> Collection[str]:
    return blob.sources if (blob := vault.blobs.get(TAKEN_BACK)) else ()


def _held(records: Records, witness: Remains) -> set[str]:
    """Returns the ids of the `records` that `witness` holds in the same words, and means to hold."""
    theirs = [entry.record for entry in witness.entries.values()]
    if witness.salvaged.doubts.erasure:
        theirs = [record for record in theirs if not _is_touched(record, witness)]
    by_id, by_time = {(one.id, one.text) for one in theirs}, {(one.kind, one.at, one.text) for one in theirs}
    same = (one for one in records.values() if (one.id, one.text) in by_id or (one.kind, one.at, one.text) in by_time)
    return {*(record.id for record in same), *_taken_back(witness)}


def _is_touched(record: Record, vault: Vault) -> bool:
    """Whether the tombstones of `vault` name the record, or a part of the record."""
    is_cut = isinstance(record, Note) and without_the_banned(record, vault.is_banned) != record
    return is_cut or _is_gone(record, vault)


def _is_gone(record: Record, vault: Vault) -> bool:
    return not isinstance(record, Change | Checkpoint) and (vault.was_erased(record) or vault.is_banned(record))


def _erase(memory: Memory, ids: Collection[str], spared: set[str]) -> None:
    """Carries out the plan for forgetting `ids`, less the `spared` records."""
    request = ForgetRequest(ids=tuple(ids))
    whole = plan(memory, request, keep_only=())
    erase = tuple(record for record in whole.erase if record.id not in spared)
    going = {record.id for record in erase}
    staying = [record for record in memory.records() if record.id in spared and going.intersection(record.sources)]
    keep = tuple(fact for fact in of_kind(staying, Fact) if going.intersection(fact.sources[: fact.wording_sources]))
    # These outlived the message that made them, as a list's other items do.
    memory.save(
        [
            replace(record, sources=tuple(id_ for id_ in record.sources if id_ not in going))
            for record in staying
            if isinstance(record, Note | Reminder)
        ]
    )
    if erase:
        carry_out(memory, request, ForgetPlan(erase=erase, keep=keep, copies=(), revision=memory.revision))


def _records_in(memory: Memory) -> dict[str, Record]:
    return {record.id: record for record in memory.records()}

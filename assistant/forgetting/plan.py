"""Works out all that must go with what the user wants forgotten. Provenance finds candidates, and content decides."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from assistant.base import paths
from assistant.base.clock import modified_at
from assistant.forgetting.bans import bans_on
from assistant.forgetting.echoes import echoes
from assistant.forgetting.request import ForgetRequest, batch_called, found_by, named_by
from assistant.forgetting.undo import held_by_others, left_to_others, restored, settled
from assistant.forgetting.versions import earlier_versions
from assistant.language.terms import terms
from assistant.memory.curation import is_users, restated
from assistant.memory.extraction import reopening, reopening_for_examples
from assistant.memory.people import relinked_facts
from assistant.memory.privacy import withheld
from assistant.memory.provenance import Records, without
from assistant.memory.restatements import earlier_wordings, restatements
from assistant.memory.store import Memory
from storage.copies import copies_holding
from storage.records import (
    Advice,
    Change,
    Checkpoint,
    Example,
    Fact,
    Insight,
    Message,
    Note,
    Record,
    Reminder,
    Summary,
    Title,
    of_kind,
)
from storage.rows import Copy

# A fact that shares this much of its wording with a forgotten fact says the same thing.
SAME_CONTENT = 0.6


class Preview(Struct, frozen=True):
    """The ids in a plan that the user has seen."""

    erase: tuple[str, ...]
    keep: tuple[str, ...]
    revision: int


class ForgetPlan(Struct, frozen=True):
    """What a request to forget would erase, keep and restore."""

    erase: tuple[Record, ...]
    keep: tuple[Fact, ...]  # facts that lose their only messages, and become statements of their own
    copies: tuple[Copy, ...]  # the backups that hold some of the erased records, and will go on doing so
    revision: int  # of the memory that the plan was made for
    restore: int = 0  # how many notes and messages come back because the import that replaced them is undone
    trained: tuple[str, ...] = ()  # the adapters and the ranking that go with the erased records
    shared: int = 0  # how many records of an undone import stay, because another import holds them too

    @property
    def is_empty(self) -> bool:
        return not (self.erase or self.restore or self.shared)

    @property
    def preview(self) -> Preview:
        return Preview(tuple(one.id for one in self.erase), tuple(one.id for one in self.keep), self.revision)


def plan(memory: Memory, request: ForgetRequest, keep_only: Collection[str] | None = None) -> ForgetPlan:
    """Works out what `request` would erase, and changes nothing. `keep_only` narrows the facts that may be kept."""
    revision = memory.revision
    records = {record.id: record for record in memory.records()}
    named = named_by(request, records)
    undone = request.undo and request.imported and batch_called(request.imported, records)
    wanted = named | found_by(request, records)
    wanted |= earlier_wordings(records, wanted)
    chosen = records.keys() & {*request.ids, *request.found}
    wanted |= restatements(records, of_kind(map(records.__getitem__, chosen), Fact))
    wanted_facts = of_kind(map(records.__getitem__, wanted), Fact)
    stated = (records[id_] for id_ in wanted if isinstance(records[id_], Fact | Note | Reminder))
    doomed = _with_versions_and_replies(records, wanted | {id_ for record in stated for id_ in record.sources})
    doomed |= set() if request.undo else earlier_versions(records, doomed)

    orphans = [fact for fact in of_kind(records.values(), Fact) if _is_orphaned(fact, doomed)]
    unwanted_claims = [set(terms(fact.text)) for fact in wanted_facts]
    keep = {
        fact.id: fact
        for fact in orphans
        if fact.id not in wanted
        and (fact.status != "past" or memory.once_held(fact))
        and (named.isdisjoint(fact.sources) or (request.spare_pinned and (fact.pinned or fact.verdict == "confirmed")))
        and (keep_only is None or fact.id in keep_only)
        and not _says_one_of(fact, unwanted_claims)
    }
    doomed |= {fact.id for fact in orphans} - keep.keys()
    doomed |= echoes(records, doomed, _left_dangling(records, doomed), chosen, keep.values())
    doomed = _with_versions_and_replies(records, doomed)
    doomed -= held_by_others(records, undone) if undone else set()
    doomed |= _left_dangling(records, doomed) - keep.keys()
    erase = [record for id_, record in records.items() if id_ in doomed and not isinstance(record, Checkpoint | Change)]
    back = [record for record in _restored(request, records) if isinstance(record, Message | Note)]
    shared = left_to_others(records, undone) if undone else 0
    copies, trained = _copies_holding(memory, erase), _trained_on(memory, records.keys() - doomed) if erase else ()
    return ForgetPlan(tuple(erase), tuple(keep.values()), copies, revision, len(back), trained, shared)


def carry_out(memory: Memory, request: ForgetRequest, agreed: ForgetPlan) -> None:
    """Erases what the plan lists. The caller holds a snapshot of memory at the plan's revision."""
    records = {record.id: record for record in memory.records()}
    private = withheld(records) if agreed.keep else set()  # a fact may be withheld only through a marked message
    kept: dict[str, Record] = {
        record.id: record for fact in agreed.keep for record in restated(replace(fact, private=fact.id in private))
    }
    kept |= {record.id: record for record in _restored(request, records)}
    # A fact or an example that had other sources too is derived again from those sources.
    reread = [reopening(source) for fact in of_kind(agreed.erase, Fact) for source in fact.sources]
    reread += (reopening_for_examples(example.sources[0]) for example in of_kind(agreed.erase, Example))
    removed = dict.fromkeys([*(record.id for record in agreed.erase), *(id_ for id_ in reread if id_ in records)])
    relinked, gone = without((records | kept).values(), removed)
    revised = kept | {record.id: record for record in relinked}
    survivors = (record for record in (records | revised).values() if record.id not in gone)
    revised |= {fact.id: fact for fact in relinked_facts(of_kind(survivors, Fact))}  # a name may have gone
    # Banned, or sleep would write these records again, since all their sources stay.
    written = (one for one in agreed.erase if isinstance(one, Summary | Insight | Advice))
    banned = [one for one in written if gone.isdisjoint(one.sources)]
    notes = [ban for note in of_kind(agreed.erase, Note) if note.place and not request.undo for ban in bans_on(note)]
    handed_on, spent = settled(records | revised, gone, request.imported and batch_called(request.imported, records))
    survivors_revised = [record for record in (revised | handed_on).values() if record.id not in gone]
    memory.erase(gone | spent, survivors_revised, [*banned, *notes], mark=request.ban and not request.undo)


def _restored(request: ForgetRequest, records: Records) -> list[Record]:
    return list(restored(records, batch_called(request.imported, records))) if request.undo and request.imported else []


def _trained_on(memory: Memory, surviving: set[str]) -> tuple[str, ...]:
    with memory.vault() as vault:
        going = (name for name, blob in vault.blobs.items() if not surviving.issuperset(blob.sources))
        return tuple(name for name in going if name.startswith(("adapter", "ranking")))


def _copies_holding(memory: Memory, records: Collection[Record]) -> tuple[Copy, ...]:
    """Returns the backups and other vaults that may hold any of `records`.

    A damaged vault that is still in use cannot have noted its repaired copy, so that copy is found by its location.
    """
    with memory.vault() as vault:
        known = {copy.path for copy in vault.copies}
        holding = copies_holding(vault, (record.id for record in records))
    others = (path for path in paths.vaults_beside() if records and str(path) not in known)
    return (*holding, *(Copy(0, str(path), modified_at(path), is_backup=False) for path in others))


def _is_orphaned(fact: Fact, doomed: set[str]) -> bool:
    """Whether a fact loses all its sources or, if the user made or ruled on the fact, the source of its wording.

    Any other fact can be derived again from a repetition, but the user's acts on a fact cannot.
    """
    lost_wording = not doomed.isdisjoint(fact.sources[: fact.wording_sources])
    return doomed.issuperset(fact.sources) or (lost_wording and is_users(fact))


def _says_one_of(fact: Fact, claims: list[set[str]]) -> bool:
    own = set(terms(fact.text))
    return any(len(claim & own) >= SAME_CONTENT * len(claim) for claim in claims)


def _with_versions_and_replies(records: Records, doomed: set[str]) -> set[str]:
    """Returns `doomed`, plus the earlier versions of its messages and the replies to all of them.

    The user no longer sees an earlier version, and so cannot name it.
    """
    messages = of_kind(records.values(), Message)
    while True:
        more = {message.replaces for message in messages if message.id in doomed and message.replaces}
        more |= {message.id for message in messages if message.parent in doomed}
        if more <= doomed:
            return doomed
        doomed = doomed | more


def _left_dangling(records: Records, doomed: set[str]) -> set[str]:
    """Returns the ids of `doomed`, of derived records that lose their basis, and of emptied conversations' titles."""
    remaining = {message.conversation for message in of_kind(records.values(), Message) if message.id not in doomed}
    titles = {title.id for title in of_kind(records.values(), Title) if title.conversation not in remaining}
    return without(records.values(), dict.fromkeys(doomed))[1] | titles

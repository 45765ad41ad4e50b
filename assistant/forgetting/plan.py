"""Works out all that must go with what the user wants forgotten. Provenance finds candidates, and content decides."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from assistant.base import paths
from assistant.base.clock import modified_at
from assistant.forgetting.bans import ban_on_label, bans_on
from assistant.forgetting.echoes import chosen_texts, echoes, forgotten_texts
from assistant.forgetting.items import runs_of_prompts, spared_items
from assistant.forgetting.labels import labels_holding, outdated_summaries, relabelled
from assistant.forgetting.parts import Cut, citing_the_rest, cut_of, cuts_of_versions, facts_of_the_rest, rest_id
from assistant.forgetting.request import ForgetRequest, batch_called, found_by, named_by, sought_by
from assistant.forgetting.undo import held_by_others, left_to_others, restored, settled
from assistant.language.terms import terms
from assistant.memory.curation import is_users, restated
from assistant.memory.extraction import reopening, reopening_for_examples
from assistant.memory.people import relinked_facts
from assistant.memory.privacy import withheld
from assistant.memory.provenance import Records, references, without
from assistant.memory.restatements import earlier_wordings, restatements
from assistant.memory.store import Memory
from storage.copies import copies_holding
from storage.records import (
    Advice,
    Change,
    Checkpoint,
    Disclosure,
    Example,
    Fact,
    Insight,
    Message,
    Note,
    Record,
    Reminder,
    Summary,
    Title,
    digest,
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
    left: dict[str, str] = {}  # for each note that loses only a part, a digest of the rest


class ForgetPlan(Struct, frozen=True):
    """What a request to forget would erase, keep and restore."""

    erase: tuple[Record, ...]  # of a note that is shortened, only the part that goes
    keep: tuple[Fact, ...]  # facts that lose their only messages, and become statements of their own
    copies: tuple[Copy, ...]  # the backups that hold some of the erased records, and will go on doing so
    revision: int  # of the memory that the plan was made for
    restore: int = 0  # how many notes and messages come back because the import that replaced them is undone
    trained: tuple[str, ...] = ()  # the adapters and the ranking that go with the erased records
    shortened: dict[str, Note] = {}  # what is left of each note that loses only a part
    spared: tuple[Record, ...] = ()  # the items that outlive their messages, and the facts of what is left of a note
    renamed: tuple[str, ...] = ()  # the labels that give way to an alias, and the tags and links that go
    inside_words: int = 0  # how many records stay that hold the text only inside a word
    shared: int = 0  # how many records of an undone import stay, because another import holds them too

    @property
    def is_empty(self) -> bool:
        return not (self.erase or self.restore or self.renamed or self.shared)

    @property
    def preview(self) -> Preview:
        left = {id_: digest([rest.text]) for id_, rest in self.shortened.items()}
        return Preview(tuple(one.id for one in self.erase), tuple(one.id for one in self.keep), self.revision, left)


def plan(memory: Memory, request: ForgetRequest, keep_only: Collection[str] | None = None) -> ForgetPlan:
    """Works out what `request` would erase, and changes nothing. `keep_only` narrows the facts that may be kept."""
    revision = memory.revision
    records = {record.id: record for record in memory.records()}
    named, sought = named_by(request, records), sought_by(request, records)
    undone = request.undo and request.imported and batch_called(request.imported, records)
    wanted = named | found_by(request, records)
    wanted |= earlier_wordings(records, wanted)
    found = [records[id_] for id_ in request.found if id_ in records]
    chosen = [records[id_] for id_ in request.ids]
    restating = restatements(records, chosen_facts := of_kind([*chosen, *found], Fact))
    wanted |= restating
    wanted_facts = of_kind(map(records.__getitem__, wanted), Fact)
    stated = [records[id_] for id_ in wanted if isinstance(records[id_], Fact | Note | Reminder)]
    doomed = wanted | {id_ for record in stated for id_ in record.sources}
    covered = named - set(request.ids)  # a period takes its replies, even one that came after midnight
    doomed |= {reply.id for reply in of_kind(records.values(), Message) if reply.parent in covered}
    doomed = _with_versions(records, doomed)

    claims = defaultdict(list, {id_: list[Record](chosen_facts) for id_ in restating})
    for record in stated:
        for id_ in record.sources:
            claims[id_].append(record)
    notes = () if request.undo else of_kind(map(records.__getitem__, doomed), Note)
    cuts = {
        note.id: cut_of(note, sought, claims[note.id]) if _may_be_cut(note, named, memory) else Cut(note, None)
        for note in notes
    }
    cuts = cuts_of_versions(records, cuts, sought)
    doomed |= cuts.keys()
    shortened = {id_: cut.rest for id_, cut in cuts.items() if cut.rest}
    spared = [*facts_of_the_rest(records, cuts, wanted), *spared_items(records, doomed, named)]
    forgotten = list(chosen_texts(chosen, found, sought))
    records |= {one.id: one for one in (*(cut.part for cut in cuts.values()), *shortened.values(), *spared)}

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
    falling = _left_dangling(records, doomed) - keep.keys()
    doomed |= runs_of_prompts(records, doomed | falling)
    forgotten += forgotten_texts(records, doomed, falling, shortened)
    doomed |= echoes(records, doomed, falling | keep.keys(), forgotten, [*keep.values(), *shortened.values(), *spared])
    doomed = _with_versions(records, doomed) - (held_by_others(records, undone) if undone else set())
    renamed = labels_holding((record for id_, record in records.items() if id_ not in doomed), sought)
    doomed |= outdated_summaries(records.values(), renamed)
    doomed |= _left_dangling(records, doomed) - keep.keys()
    erase = [record for id_, record in records.items() if id_ in doomed and not isinstance(record, Checkpoint | Change)]
    staying = {id_: record for id_, record in records.items() if id_ not in doomed}
    renamed = labels_holding(staying.values(), sought) if renamed else renamed
    return ForgetPlan(
        erase=tuple(erase),
        keep=tuple(keep.values()),
        copies=_copies_holding(memory, erase),
        revision=revision,
        restore=sum(isinstance(record, Message | Note) for record in _restored(request, records)),
        trained=_trained_on(memory, staying.keys() - renamed) if erase or renamed else (),
        shortened=shortened,
        spared=tuple(record for record in spared if record.id in staying),
        renamed=tuple(sorted(renamed)),
        inside_words=len(found_by(ForgetRequest(matching=request.matching, inside_words=True), staying)),
        shared=left_to_others(records, undone) if undone else 0,
    )


def carry_out(memory: Memory, request: ForgetRequest, agreed: ForgetPlan) -> None:
    """Erases what the plan lists. The caller holds a snapshot of memory at the plan's revision."""
    records = {record.id: record for record in memory.records()}
    private = withheld(records)
    kept: dict[str, Record] = {record.id: record for record in (*agreed.shortened.values(), *agreed.spared)}
    citing = (one for one in records.values() if isinstance(one, Message | Disclosure))
    kept |= {
        one.id: citing_the_rest(one, agreed.shortened) for one in citing if agreed.shortened.keys() & references(one)
    }
    kept |= {one.id: one for fact in agreed.keep for one in restated(replace(fact, private=fact.id in private))}
    kept |= {record.id: record for record in _restored(request, records)}
    # A fact or an example that had other sources too is derived again from those sources.
    reread = [reopening(source) for fact in of_kind(agreed.erase, Fact) for source in fact.sources]
    reread += (reopening_for_examples(example.sources[0]) for example in of_kind(agreed.erase, Example))
    removed = dict.fromkeys([*(record.id for record in agreed.erase), *(id_ for id_ in reread if id_ in records)])
    relinked, gone = without((records | kept).values(), removed)
    revised = kept | {record.id: record for record in relinked}
    survivors = (record for record in (records | revised).values() if record.id not in gone)
    revised |= {fact.id: fact for fact in relinked_facts(of_kind(survivors, Fact))}  # a name may have gone
    surviving = {id_: record for id_, record in (records | revised).items() if id_ not in gone}
    revised |= _still_private(surviving, private | {rest_id(id_) for id_ in agreed.shortened if id_ in private})
    # Banned, or sleep would write these records again, since all their sources stay.
    rewritten = outdated_summaries(agreed.erase, agreed.renamed)
    written = (one for one in agreed.erase if isinstance(one, Summary | Insight | Advice) and one.id not in rewritten)
    banned: list[Record] = [one for one in written if gone.isdisjoint(one.sources)]
    if not request.undo:
        banned += bans_on(of_kind(agreed.erase, Note), of_kind(surviving.values(), Note), agreed.shortened)
        going = (records[record.id] for record in agreed.erase)
        banned += map(ban_on_label, labels_holding(going, sought_by(request, records)).union(agreed.renamed))
    revised = {id_: record for id_, record in revised.items() if id_ not in gone}
    revised |= relabelled((surviving | revised).values(), agreed.renamed)
    gone |= {id_ for id_, record in revised.items() if record.id != id_}
    successors = {id_: record.id for id_, record in (revised | agreed.shortened).items() if record.id != id_}
    batch = request.imported and batch_called(request.imported, records)
    handed_on, spent = settled(records | revised, gone, successors, batch)
    saved = [record for id_, record in (revised | handed_on).items() if id_ not in spent]
    memory.erase(gone | spent, saved, banned, mark=request.ban and not request.undo, reindex=bool(agreed.renamed))


def _may_be_cut(note: Note, named: set[str], memory: Memory) -> bool:
    """Whether a part of the note may stay: not if the user named the note or its message, or took the note back."""
    return named.isdisjoint((note.id, *note.sources)) and bool(note.place or memory.is_live(note))


def _still_private(surviving: Records, private: set[str]) -> dict[str, Record]:
    """Marks the replies and notes that were kept from clients only through something that goes."""
    exposed = map(surviving.__getitem__, (private & surviving.keys()) - withheld(surviving)) if private else ()
    return {
        one.id: replace(one, private=True)
        for one in exposed
        if isinstance(one, Note) or (isinstance(one, Message) and one.role == "assistant")
    }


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


def _with_versions(records: Records, doomed: set[str]) -> set[str]:
    """Returns `doomed`, plus the earlier versions of its messages and the replies to those versions.

    The user no longer sees any of these, and so cannot name them.
    """
    messages = of_kind(records.values(), Message)
    replaced = {message.replaces for message in messages}
    while True:
        more = {message.replaces for message in messages if message.id in doomed and message.replaces}
        more |= {message.id for message in messages if message.parent in doomed and message.parent in replaced}
        if more <= doomed:
            return doomed
        doomed = doomed | more


def _left_dangling(records: Records, doomed: set[str]) -> set[str]:
    """Returns the ids of `doomed`, of derived records that lose their basis, and of emptied conversations' titles."""
    messages = of_kind(records.values(), Message)
    touched = {message.conversation for message in messages if message.id in doomed}
    remaining = {
        message.conversation
        for message in messages
        if message.id not in doomed and (message.role == "user" or message.conversation not in touched)
    }
    titles = {title.id for title in of_kind(records.values(), Title) if title.conversation not in remaining}
    return without(records.values(), dict.fromkeys(doomed))[1] | titles

"""Works out all that must go with what the user wants forgotten. Provenance finds it, and content decides."""

from collections.abc import Collection

from msgspec import Struct

from assistant import paths
from assistant.clock import modified_at
from assistant.curation import is_users, restated
from assistant.forgetting.echoes import echoes, restatements
from assistant.forgetting.request import ForgetRequest, Records, found_by, named_by
from assistant.language.terms import terms
from assistant.links import without
from assistant.memory import Memory
from assistant.people import relinked_facts
from assistant.sleep.extract import reopening
from storage.copies import copies_holding
from storage.records import (
    Advice,
    Change,
    Checkpoint,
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

# A fact that shares this much of its wording with a forgotten one says the same thing.
SAME_CONTENT = 0.6


class ForgetPlan(Struct, frozen=True):
    erase: tuple[Record, ...]
    keep: tuple[Fact, ...]  # they lose their only messages, and become statements of their own
    copies: tuple[Copy, ...]  # the backups that hold some of it, and will go on doing so
    revision: int  # of the memory that it was made for


def plan(memory: Memory, request: ForgetRequest, keep_only: Collection[str] | None = None) -> ForgetPlan:
    """`keep_only` narrows the facts that may be kept."""
    revision = memory.revision
    records = {record.id: record for record in memory.records()}
    named = named_by(request, records)
    wanted = named | found_by(request, records)
    wanted |= _earlier_wordings(records, wanted)
    chosen = records.keys() & {*request.ids, *request.found}
    wanted |= restatements(records, of_kind(map(records.__getitem__, chosen), Fact))
    wanted_facts = of_kind(map(records.__getitem__, wanted), Fact)
    stated = (records[id_] for id_ in wanted if isinstance(records[id_], Fact | Note | Reminder))
    doomed = _with_versions_and_replies(records, wanted | {id_ for record in stated for id_ in record.sources})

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
    doomed |= _left_dangling(records, doomed) - keep.keys()
    erase = [record for id_, record in records.items() if id_ in doomed and not isinstance(record, Checkpoint | Change)]
    return ForgetPlan(tuple(erase), tuple(keep.values()), _copies_holding(memory, erase), revision)


def carry_out(memory: Memory, agreed: ForgetPlan) -> None:
    """Call it with the memory's lock held, and at the plan's revision."""
    records = {record.id: record for record in memory.records()}
    kept = {record.id: record for fact in agreed.keep for record in restated(fact)}
    # What had other sources too is derived again from those.
    reread = [reopening(source) for fact in of_kind(agreed.erase, Fact) for source in fact.sources]
    removed = dict.fromkeys([*(record.id for record in agreed.erase), *(id_ for id_ in reread if id_ in records)])
    relinked, gone = without((records | kept).values(), removed)
    revised = kept | {record.id: record for record in relinked}
    survivors = (record for record in (records | revised).values() if record.id not in gone)
    revised |= {fact.id: fact for fact in relinked_facts(of_kind(survivors, Fact))}  # a name may have gone
    # Sleep would write these again, since all that they rest on stays.
    written = (one for one in agreed.erase if isinstance(one, Summary | Insight | Advice))
    banned = [one for one in written if gone.isdisjoint(one.sources)]
    memory.erase(gone, list(revised.values()), banned)


def _copies_holding(memory: Memory, records: Collection[Record]) -> tuple[Copy, ...]:
    """A vault that was repaired but is still in use cannot have noted the new one, which is found by its place."""
    with memory.vault() as vault:
        known = {copy.path for copy in vault.copies}
        holding = copies_holding(vault, (record.id for record in records))
    others = (path for path in paths.vaults_beside() if records and str(path) not in known)
    return (*holding, *(Copy(0, str(path), modified_at(path), is_backup=False) for path in others))


def _earlier_wordings(records: Records, wanted: set[str]) -> set[str]:
    """The facts that the user edited into those in `wanted`."""
    facts = of_kind(records.values(), Fact)
    found = {fact.id for fact in facts if fact.verdict == "rejected" and fact.replaced_by in wanted} - wanted
    return found | _earlier_wordings(records, wanted | found) if found else found


def _is_orphaned(fact: Fact, doomed: set[str]) -> bool:
    """Another fact can be derived again from a repetition, but the user's acts on it cannot."""
    lost_wording = not doomed.isdisjoint(fact.sources[: fact.wording_sources])
    return doomed.issuperset(fact.sources) or (lost_wording and is_users(fact))


def _says_one_of(fact: Fact, claims: list[set[str]]) -> bool:
    own = set(terms(fact.text))
    return any(len(claim & own) >= SAME_CONTENT * len(claim) for claim in claims)


def _with_versions_and_replies(records: Records, doomed: set[str]) -> set[str]:
    """Adds the earlier versions of doomed messages, which the user no longer sees, and the replies to all of them."""
    messages = of_kind(records.values(), Message)
    while True:
        more = {message.replaces for message in messages if message.id in doomed and message.replaces}
        more |= {message.id for message in messages if message.parent in doomed}
        if more <= doomed:
            return doomed
        doomed = doomed | more


def _left_dangling(records: Records, doomed: set[str]) -> set[str]:
    """Derived records that lose their basis, and the titles of conversations that lose every message."""
    remaining = {message.conversation for message in of_kind(records.values(), Message) if message.id not in doomed}
    titles = {title.id for title in of_kind(records.values(), Title) if title.conversation not in remaining}
    return without(records.values(), dict.fromkeys(doomed))[1] | titles

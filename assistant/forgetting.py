"""Works out all that must go with what the user wants forgotten. Provenance finds it, and content decides."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from assistant.curation import is_users
from assistant.errors import InputError
from assistant.facts import REMEMBERED
from assistant.language.terms import share_found, terms
from assistant.links import without
from assistant.memory import Memory
from assistant.people import relinked_facts
from assistant.sleep.extract import reopening
from storage.records import ME, TYPED, Change, Checkpoint, Fact, Message, Record, Title, of_kind

# A fact that shares this much of its wording with a forgotten one says the same thing.
SAME_CONTENT = 0.6
# A word that this many surviving messages use gives nothing away.
COMMON_USES = 3


class ForgetRequest(Struct, frozen=True):
    ids: tuple[str, ...] = ()
    matching: str | None = None
    conversation: str | None = None
    spare_pinned: bool = False  # offer to keep pinned and confirmed facts even of the messages named


class ForgetPlan(Struct, frozen=True):
    erase: tuple[Record, ...]
    keep: tuple[Fact, ...]  # they lose their only messages, and become statements of their own


def plan(memory: Memory, request: ForgetRequest, keep_only: Collection[str] | None = None) -> ForgetPlan:
    """`keep_only` narrows the facts that may be kept."""
    records = {record.id: record for record in memory.records()}
    if unknown := [id_ for id_ in request.ids if id_ not in records]:
        raise InputError(f"No memory has the id {unknown[0]}. `dormouse memories` lists them.")
    if request.matching is not None and not request.matching.strip():
        raise InputError("Say what to forget: an empty text would match everything.")
    named = {id_ for id_, record in records.items() if _is_named(record, request)}
    wanted = named | {id_ for id_, record in records.items() if request.matching and _holds(record, request.matching)}
    wanted |= _earlier_wordings(records, wanted)
    wanted_facts = [fact for id_ in wanted if isinstance(fact := records[id_], Fact)]
    doomed = _with_versions_and_replies(records, wanted | {id_ for fact in wanted_facts for id_ in fact.sources})

    orphans = [fact for fact in of_kind(records.values(), Fact) if _is_orphaned(fact, doomed)]
    keep = [
        fact
        for fact in orphans
        if fact.id not in wanted
        and fact.status == "current"
        and (named.isdisjoint(fact.sources) or (request.spare_pinned and (fact.pinned or fact.verdict == "confirmed")))
        and (keep_only is None or fact.id in keep_only)
        and not any(share_found(other.text, set(terms(fact.text))) >= SAME_CONTENT for other in wanted_facts)
    ]
    doomed |= {fact.id for fact in orphans if fact not in keep}
    doomed = _with_echoes(records, doomed, keep)
    doomed |= _left_dangling(records, doomed) - {fact.id for fact in keep}
    erase = [record for id_, record in records.items() if id_ in doomed and not isinstance(record, Checkpoint | Change)]
    return ForgetPlan(tuple(erase), tuple(keep))


def carry_out(memory: Memory, agreed: ForgetPlan) -> None:
    """Call it with the memory's lock held since `plan`."""
    records = {record.id: record for record in memory.records()}
    restated = {record.id: record for fact in agreed.keep for record in _restated(fact)}
    # What had other sources too is derived again from those.
    reread = [reopening(source) for fact in of_kind(agreed.erase, Fact) for source in fact.sources]
    removed = dict.fromkeys([*(record.id for record in agreed.erase), *(id_ for id_ in reread if id_ in records)])
    relinked, gone = without((records | restated).values(), removed)
    revised = restated | {record.id: record for record in relinked}
    survivors = (record for record in (records | revised).values() if record.id not in gone)
    revised |= {fact.id: fact for fact in relinked_facts(of_kind(survivors, Fact))}  # a name may have gone
    memory.erase(gone, list(revised.values()))


def _is_named(record: Record, request: ForgetRequest) -> bool:
    return record.id in request.ids or (isinstance(record, Message) and record.conversation == request.conversation)


def _holds(record: Record, text: str) -> bool:
    match record:
        case Checkpoint() | Change():
            return False
        case Message(speaker=str(name)) | Fact(subject=name) if name != ME:
            return _folded(text) in _folded(f"{name}\n{record.text}")
    return _folded(text) in _folded(record.text)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def _earlier_wordings(records: dict[str, Record], wanted: set[str]) -> set[str]:
    """The facts that the user edited into those in `wanted`."""
    facts = of_kind(records.values(), Fact)
    found = {fact.id for fact in facts if fact.verdict == "rejected" and fact.replaced_by in wanted} - wanted
    return found | _earlier_wordings(records, wanted | found) if found else found


def _is_orphaned(fact: Fact, doomed: set[str]) -> bool:
    """Another fact can be derived again from a repetition, but the user's acts on it cannot."""
    lost_wording = not doomed.isdisjoint(fact.sources[: fact.wording_sources])
    return doomed.issuperset(fact.sources) or (lost_wording and is_users(fact))


def _with_versions_and_replies(records: dict[str, Record], doomed: set[str]) -> set[str]:
    """Adds the earlier versions of doomed messages, which the user no longer sees, and the replies to all of them."""
    messages = of_kind(records.values(), Message)
    while True:
        more = {message.replaces for message in messages if message.id in doomed and message.replaces}
        more |= {message.id for message in messages if message.parent in doomed}
        if more <= doomed:
            return doomed
        doomed = doomed | more


def _with_echoes(records: dict[str, Record], doomed: set[str], kept: Iterable[Fact]) -> set[str]:
    """Adds the titles above something doomed and the replies that saw it, if they use one of its telling words."""
    said = [record for record in records.values() if isinstance(record, Fact) or _said_by_user(record)]
    uses = Counter(
        term for record in said if record.id not in doomed and _said_by_user(record) for term in set(terms(record.text))
    )
    telling = {
        term for record in said if record.id in doomed for term in terms(record.text) if uses[term] < COMMON_USES
    }
    telling -= {term for fact in kept for term in terms(fact.text)}
    exposed = doomed | _left_dangling(records, doomed)
    for reply in sorted(of_kind(records.values(), Message), key=lambda message: message.at):
        if reply.parent in records and not exposed.isdisjoint((*reply.sources, *reply.context)):
            exposed.add(reply.id)
            if telling.intersection(terms(reply.text)):
                doomed = doomed | {reply.id}
    homes = {message.conversation for message in of_kind(records.values(), Message) if message.id in doomed}
    titles = [title for title in of_kind(records.values(), Title) if title.conversation in homes]
    doomed = doomed | {title.id for title in titles if telling.intersection(terms(title.text))}
    return _with_versions_and_replies(records, doomed)


def _left_dangling(records: dict[str, Record], doomed: set[str]) -> set[str]:
    """Derived records that lose their basis, and the titles of conversations that lose every message."""
    remaining = {message.conversation for message in of_kind(records.values(), Message) if message.id not in doomed}
    titles = {title.id for title in of_kind(records.values(), Title) if title.conversation not in remaining}
    return without(records.values(), dict.fromkeys(doomed))[1] | titles


def _restated(fact: Fact) -> list[Record]:
    statement = Message(
        text=fact.text, at=fact.at, origin=TYPED, conversation=REMEMBERED, role="user", speaker=fact.speaker
    )
    return [statement, replace(fact, origin=TYPED, sources=(statement.id,), wording_sources=1)]


def _said_by_user(record: Record) -> bool:
    return isinstance(record, Message) and record.role == "user"

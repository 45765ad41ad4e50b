"""Views of memory for people to look through."""

from collections import Counter
from datetime import timedelta

from msgspec import Struct

from assistant.base.clock import now
from assistant.language.folding import folded
from assistant.language.terms import terms
from assistant.language.times.periods import period_of
from assistant.memory.store import Memory
from assistant.memory.vectors import is_recallable
from assistant.sleep.journal import JournalLine, line_of
from storage.records import ME, Change, Fact, Message, Note, Record, Summary


class Filter(Struct, frozen=True):
    """The conditions that a record must meet to be listed by `browse`."""

    text: str = ""
    kind: str | None = None
    person: str | None = None
    days: int | None = None
    everything: bool = False  # also what is past, faded or replaced
    private: bool = False  # only what is marked private


class Person(Struct, frozen=True):
    """A subject of facts, with how many facts there are and the names most often linked with the subject."""

    name: str
    relation: str | None
    facts: int
    linked: tuple[str, ...]


class Details(Struct, frozen=True):
    """A record with its sources, its lines in the journal and the record that replaced it."""

    record: Record
    sources: tuple[Record, ...]
    history: tuple[JournalLine, ...]
    successor: Record | None


def browse(memory: Memory, wanted: Filter) -> list[Record]:
    """Lists the records that pass the filter, oldest first."""
    earliest = now() - timedelta(days=wanted.days) if wanted.days else None
    words = folded(wanted.text).split()
    found = [
        record
        for record in memory.records()
        if (record.kind == wanted.kind if wanted.kind else is_recallable(record))
        and (wanted.everything or memory.is_live(record))
        and (not wanted.private or getattr(record, "private", False))
        and (not earliest or record.at >= earliest)
        and (not wanted.person or _concerns(record, wanted.person))
        and (not words or all(map(folded(record.text).__contains__, words)))
    ]
    return sorted(found, key=lambda record: record.at)


def people(memory: Memory) -> list[Person]:
    """Lists the subjects of facts and the contacts: the user first, then by how much is known of each."""
    facts = memory.live(Fact)
    counts = Counter(fact.subject for fact in facts)
    cards = (note for note in memory.live(Note) if note.original and note.original.kind == "contact")
    contacts = {note.place.heading for note in cards if note.place and note.place.heading}
    first_names = Counter(name.split()[0] for name in contacts)
    # "Maren" and the one contact called Maren Holt are the same person.
    is_known = {name: name.split()[0] in counts and first_names[name.split()[0]] == 1 for name in contacts}
    counts.update({name: 0 for name in contacts if not is_known[name]})
    relations = {fact.subject: fact.relation for fact in facts if fact.relation}
    links: dict[str, Counter[str]] = {name: Counter() for name in counts}
    for fact in facts:
        links[fact.subject].update(fact.mentions)
        for name in links.keys() & fact.mentions:
            links[name][fact.subject] += 1
    return [
        Person(name, relations.get(name), counts[name], tuple(other for other, _ in links[name].most_common(12)))
        for name in sorted(counts, key=lambda name: (name != ME, -counts[name], name))
    ]


def timeline(memory: Memory) -> list[tuple[str, Record]]:
    """Lists dated facts, changes and summaries of periods, newest first, each with its ISO day, month or year."""
    dated: list[tuple[str, Record]] = [
        (fact.when or f"{fact.since or fact.at:%Y-%m-%d}", fact)
        for fact in memory.all(Fact)
        if fact.verdict != "rejected" and (fact.when or fact.stance in ("began", "ended", "once"))
    ]
    dated += [(summary.scope, summary) for summary in memory.live(Summary) if summary.level == "month"]
    weeks = (summary for summary in memory.live(Summary) if summary.level == "week")
    dated += [(period_of(summary.scope).last.isoformat(), summary) for summary in weeks]
    return sorted(dated, key=lambda pair: f"{pair[0]}~", reverse=True)  # "~" puts a month above its days


def details(memory: Memory, record_id: str) -> Details | None:
    with memory.snapshot():
        if not (record := memory.get(record_id)):
            return None
        history = (line_of(memory, change) for change in memory.all(Change) if record_id in change.sources[:2])
        successor = memory.get(record.replaced_by) if isinstance(record, Fact) else None
        sources = map(memory.get, record.sources)
        return Details(record, tuple(filter(None, sources)), tuple(filter(None, history)), successor)


def _concerns(record: Record, person: str) -> bool:
    if isinstance(record, Fact):
        return person in (record.subject, *record.mentions)
    if isinstance(record, Message) and person == (record.speaker or ME):
        return record.role == "user"
    return person != ME and set(terms(person)) <= set(terms(record.text))

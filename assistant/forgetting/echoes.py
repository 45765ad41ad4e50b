"""What repeats something that is to be forgotten, without being derived from it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from assistant.forgetting.request import Records, wording
from assistant.language.cues import clauses
from assistant.language.questions import is_question
from assistant.language.sentences import sentences
from assistant.language.subjects import subject_of
from assistant.language.terms import terms
from storage.records import Disclosure, Experience, Fact, Message, Note, Record, Reminder, Title, of_kind

# A word that this many surviving messages use gives nothing away.
COMMON_USES = 3


def restatements(records: Records, facts: Collection[Fact]) -> set[str]:
    """Facts that sleep failed to merge with these, and messages from which it would learn them again."""
    claims = [(fact, words) for fact in facts if (words := set(terms(_claim(fact.text, fact))))]
    if not claims:
        return set()
    found = set()
    sections = (note.as_message() for note in of_kind(records.values(), Note) if note.place and note.place.own)
    for record in (*filter(_is_told, records.values()), *sections):
        own = set(terms(record.text))
        if any(words <= own and _restates(record, fact, words) for fact, words in claims):
            found.add(record.id)
    return found


def earlier_wordings(records: Records, wanted: set[str]) -> set[str]:
    """The facts that the user edited into those in `wanted`."""
    facts = of_kind(records.values(), Fact)
    found = {fact.id for fact in facts if fact.verdict == "rejected" and fact.replaced_by in wanted} - wanted
    return found | earlier_wordings(records, wanted | found) if found else found


def echoes(
    records: Records, doomed: set[str], falling: set[str], chosen: Collection[str], kept: Iterable[Fact]
) -> set[str]:
    """The titles above something doomed and the replies and queries that met it, if they use one of its telling words.

    `falling` is what loses its basis with `doomed`. A reply's own words tell only if it is among the `chosen`.
    """
    suspects = {record.id: set(terms(record.text)) for record in _exposed(records, doomed, falling)}
    if not suspects:
        return set()
    told = (records[id_] for id_ in doomed | falling if id_ in chosen or _tells(records[id_], id_ in doomed))
    telling = {term for record in told for term in terms(wording(record))}
    telling &= set().union(*suspects.values())
    telling -= {term for fact in kept for term in terms(fact.text)}
    uses: Counter[str] = Counter()
    for message in of_kind(records.values(), Message):
        if telling and message.role == "user" and message.id not in doomed:
            uses.update(used := telling.intersection(terms(message.text)))
            telling -= {term for term in used if uses[term] >= COMMON_USES}
    return {id_ for id_, words in suspects.items() if not telling.isdisjoint(words)}


def _restates(record: Record, fact: Fact, words: set[str]) -> bool:
    def says_it(text: str) -> bool:
        """One shared word is too little: "I have a cat" is not in "I am allergic to cats"."""
        own = set(terms(_claim(text, fact)))
        return own == words or (len(words) > 1 and own > words)

    if isinstance(record, Fact):
        return record.subject == fact.subject and says_it(record.text)
    if not isinstance(record, Message) or record.speaker != fact.speaker:
        return False
    statements = (line for line in sentences(record.text) if not is_question(line))
    parts = (part for line in statements for part in (line, *clauses(line)) if says_it(part))
    return any(_subject(part) == _subject(_claim(fact.text, fact)) for part in parts)


def _claim(text: str, fact: Fact) -> str:
    return text.removeprefix(f"{fact.speaker}: ")


def _subject(text: str) -> str | None:
    subject = subject_of(text[:1].upper() + text[1:])
    return subject.about if subject else None


def _exposed(records: Records, doomed: set[str], falling: set[str]) -> Iterator[Record]:
    """An imported reply does not say what it saw, so all that came before it in its conversation counts."""
    seen = doomed | falling
    homes: set[str] = set()
    for message in sorted(of_kind(records.values(), Message), key=lambda message: message.at):
        if message.id in doomed:
            homes.add(message.conversation)
        elif message.role == "assistant" and (
            message.conversation in homes or not seen.isdisjoint((*message.sources, *message.context))
        ):
            seen.add(message.id)
            yield message
    yield from (title for title in of_kind(records.values(), Title) if title.conversation in homes)
    yield from (asked for asked in of_kind(records.values(), Disclosure) if not seen.isdisjoint(asked.sources))


def _tells(record: Record, is_doomed: bool) -> bool:
    """A note or a reminder may hold words that its message only pointed to."""
    return isinstance(record, Note | Reminder) or (is_doomed and (_is_told(record) or isinstance(record, Experience)))


def _is_told(record: Record) -> bool:
    return isinstance(record, Fact) or (isinstance(record, Message) and record.role == "user")

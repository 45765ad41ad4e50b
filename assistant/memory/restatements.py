"""Finds the records that say the same as a fact without being derived from that fact."""

from collections import Counter, defaultdict
from collections.abc import Collection

from assistant.language.cues import clauses
from assistant.language.questions import is_question
from assistant.language.sentences import sentences
from assistant.language.subjects import subject_of
from assistant.language.terms import terms
from assistant.memory.provenance import Records
from storage.records import Fact, Message, Note, Record, of_kind


def restatements(records: Records, facts: Collection[Fact]) -> set[str]:
    """Returns the ids of the records that say the same as any of `facts`.

    These are facts that sleep failed to merge, and messages or notes from which sleep would learn `facts` again.
    """
    claims = [(fact, words) for fact in facts if (words := set(terms(_claim(fact.text, fact))))]
    if not claims:
        return set()
    sections = (note.as_message() for note in of_kind(records.values(), Note) if note.place and note.place.own)
    claimed = {word for _, words in claims for word in words}
    told = (*filter(is_told, records.values()), *sections)
    sharing = [(record, own) for record in told if (own := claimed.intersection(terms(record.text)))]
    # A record is compared only with the claims whose rarest word it has.
    frequency, by_rarest = Counter(word for _, own in sharing for word in own), defaultdict(list)
    for fact, words in claims:
        by_rarest[min(words, key=frequency.__getitem__)].append((fact, words))
    return {
        record.id
        for record, own in sharing
        if any(words <= own and _restates(record, fact, words) for word in own for fact, words in by_rarest[word])
    }


def earlier_wordings(records: Records, wanted: set[str]) -> set[str]:
    """Returns the ids of the facts that the user edited, once or more often, into the facts in `wanted`."""
    facts = of_kind(records.values(), Fact)
    found = {fact.id for fact in facts if fact.verdict == "rejected" and fact.replaced_by in wanted} - wanted
    return found | earlier_wordings(records, wanted | found) if found else found


def _restates(record: Record, fact: Fact, words: set[str]) -> bool:
    def says_it(text: str) -> bool:
        """Whether `text` has all the fact's words.

        One shared word is too little: "I have a cat" is not in "I am allergic to cats".
        """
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


def is_told(record: Record) -> bool:
    """Whether the record is a fact, or a message in the user's role."""
    return isinstance(record, Fact) or (isinstance(record, Message) and record.role == "user")

"""Finds the facts that advice has to respect.

A request for dinner ideas shares no word with an allergy, so recall would miss the allergy.
"""

from collections.abc import Iterable, Sequence

from assistant.answers.excerpts import Excerpt
from assistant.language.cues import NEGATION, WARNING, clauses, key_terms
from assistant.language.sentences import sentences
from assistant.language.subjects import relations_in
from assistant.language.terms import terms
from assistant.recall.query import Query
from storage.records import ME, Fact

# For each kind of advice, the attributes that bear on it. Earlier attributes get room first.
BEARS_ON = {
    "food": ("allergy", "diet", "health"),
    "body": ("allergy", "health", "medication"),
    "leisure": ("allergy", "health"),
    "other": ("allergy", "health"),
}
MOST_LIMITS = 4

_NO_ALLERGEN = frozenset(terms("allergy allergic severe severely mild badly turns found reaction eat food"))


def attributes_bearing_on(query: Query) -> Sequence[str]:
    return BEARS_ON[query.request.field]


def limits(query: Query, facts: Iterable[Fact]) -> list[Fact]:
    """Returns the facts that the advice has to respect, about the user and about anyone whom the request names."""
    wanted, relations = attributes_bearing_on(query), relations_in(query.text)

    def concerns(fact: Fact) -> bool:
        named = fact.relation in relations or query.terms.issuperset(terms(fact.subject) or [""])
        return not fact.speaker and (fact.subject == ME or named)

    bearing = (fact for fact in facts if fact.attribute in wanted and fact.stance in ("holds", "began"))
    return sorted(filter(concerns, bearing), key=lambda fact: wanted.index(fact.attribute))[:MOST_LIMITS]


def ignored_by(reply: str, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Returns the excerpts on allergies whose allergen the reply names, other than in a warning."""
    parts = (part for sentence in sentences(reply) if not WARNING.search(sentence) for part in clauses(sentence))
    offered = {term for part in parts if not NEGATION.search(part) for term in terms(part)}
    return [
        excerpt
        for excerpt in excerpts
        if "allerg" in excerpt.words.lower() and (key_terms(excerpt.words) - _NO_ALLERGEN) & offered
    ]

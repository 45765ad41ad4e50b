"""Finds the facts that advice has to respect, and the tastes that it can build on.

A request for dinner ideas shares no word with an allergy, so recall would miss the allergy.
"""

from collections.abc import Iterable, Sequence, Set

from assistant.answers.foods import concerns_food
from assistant.language.attributes import LIMITS_ON_FOOD
from assistant.language.clause import likeliest
from assistant.language.reader import Reader
from assistant.language.subjects import may_be_one_person, relations_in
from assistant.language.terms import terms
from assistant.language.voice import FIRST_PERSON, OTHERS
from assistant.recall.query import Query
from storage.records import ME, Fact

# For each field of advice, the attributes that bear on it. Earlier attributes get room first.
BEARS_ON = {
    "food": LIMITS_ON_FOOD,
    "body": ("allergy", "health", "medication"),
    "outings": ("allergy", "health"),
    "culture": (),
    "other": (),
}
MOST_LIMITS, MOST_TASTES, TASTES_LOOKED_AT = 4, 2, 24
LEAST_FOOD = 0.7


def asks_for_food(query: Query) -> bool:
    """Whether a message asks for something to eat or cook, even if only for its recipe."""
    return query.request.intent in ("advice", "writing", "general") and query.request.fields["food"] >= LEAST_FOOD


def attributes_bearing_on(query: Query) -> Sequence[str]:
    return (*BEARS_ON[query.request.field], "like", "dislike")


def limits(query: Query, facts: Iterable[Fact], at_hand: Set[str]) -> list[Fact]:
    """Returns the facts that the advice has to respect, about the user and about anyone whom the request names.

    So does a limit that was just told or recalled, whoever it is about. `at_hand` has the ids of those records.
    """
    field = query.request.field
    facts = _standing(query, facts, BEARS_ON[field], at_hand)
    return facts if field == "food" else [fact for fact in facts if not concerns_food(fact.text)]


def cautions(query: Query, facts: Iterable[Fact], at_hand: Set[str]) -> list[Fact]:
    """Returns the limits on food that a reply is checked against. Advice on a walk may offer a snack."""
    if query.request.field == "culture":  # the title of a book is nothing to eat
        return []
    found = _standing(query, facts, LIMITS_ON_FOOD, at_hand)
    return [fact for fact in found if fact.attribute == "allergy" or concerns_food(fact.text)]


def tastes(query: Query, facts: Sequence[Fact], reader: Reader) -> list[Fact]:
    """Returns the newest tastes in the field of the request, the closest to the request first."""
    if (field := query.request.field) == "other":
        return []
    held = [fact for fact in facts if fact.form == "taste" and fact.stance != "wish" and _concerns(query, fact)]
    if OTHERS.search(query.text) and not FIRST_PERSON.search(query.text):  # the advice is for somebody else
        held = [fact for fact in held if fact.subject != ME]
    fitting = [fact for fact in held[-TASTES_LOOKED_AT:] if likeliest(reader.fields(_described(fact))) == field]
    closest = sorted(fitting, key=lambda fact: -float(reader.embedder.query(_described(fact)) @ query.vector))
    return closest[:MOST_TASTES]


def _standing(query: Query, facts: Iterable[Fact], attributes: Sequence[str], at_hand: Set[str]) -> list[Fact]:
    def counts(fact: Fact) -> bool:
        is_in_mind = fact.attribute in ("allergy", "diet") and not at_hand.isdisjoint((fact.id, *fact.sources))
        return _concerns(query, fact) or _may_concern(query, fact) or (is_in_mind and query.request.field == "food")

    holding = (fact for fact in facts if fact.attribute in attributes and fact.stance in ("holds", "began"))
    found = (fact for fact in holding if fact.form != "event" and counts(fact))
    return sorted(found, key=lambda fact: attributes.index(fact.attribute))


def _described(taste: Fact) -> str:
    """Adds the topic, since a title alone does not show that it is a book's."""
    return f"{taste.text} ({taste.slot})" if taste.slot else taste.text


def _concerns(query: Query, fact: Fact) -> bool:
    named = fact.relation in relations_in(query.text) or query.terms.issuperset(terms(fact.subject) or [""])
    return not fact.speaker and not fact.hearsay_of and (fact.subject == ME or named)


def _may_concern(query: Query, fact: Fact) -> bool:
    """Whether an allergy may be that of somebody whom the request calls "the kids" or the like. In doubt, it counts."""
    is_told = fact.attribute == "allergy" and not (fact.speaker or fact.hearsay_of)
    asked = relations_in(query.text)
    return is_told and any(not fact.relation or may_be_one_person(each, fact.relation) for each in asked)

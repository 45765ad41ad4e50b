"""Works out the people whom a question is about. Asked for a brother's name, a small model gives the sister's."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from assistant.answers.excerpts import Excerpt
from assistant.language.attributes import SINGLE
from assistant.language.cues import names
from assistant.language.descriptions import calls_someone, descriptions_in
from assistant.language.detection import is_common
from assistant.language.locale import ENGLISH
from assistant.language.questions import is_open_question
from assistant.language.sentences import sentences
from assistant.language.subjects import (
    AGENT,
    PETS,
    PRONOUN,
    may_be_one_person,
    people_in,
    relations_claimed,
    relations_in,
)
from assistant.language.terms import terms
from assistant.language.voice import OTHERS, names_the_speaker, opens_in_first_person, says_i, speaks_of_own_life
from assistant.recall.query import Query
from models.encoders import Verifier
from storage.records import ME, Fact

LIKELY, SURELY = 0.5, 0.9


@dataclass(frozen=True)
class PeopleAsked:
    called: Mapping[str, str]  # by name: "my wife" or, if an excerpt says that she is a vet, "the vet"
    relations: set[str]
    has_the_user: bool
    own_attributes: set[str]  # the attributes for which the user's own value is asked, so that nobody else's will do

    @classmethod
    def of(cls, query: Query, excerpts: Sequence[Excerpt]) -> Self:
        called = {name: words for words, noun in descriptions_in(query.text) for name in _who_is(noun, excerpts)}
        called |= {person.about: f"my {person.relation}" for person in query.people}
        relations = relations_claimed(query.text)
        has_the_user = names_the_speaker(query.text)
        alone = has_the_user and is_open_question(query.text) and not (called or relations or names(query.text))
        own = {name for name in (*SINGLE, "allergy", "medication") if alone and query.request.share_of(name) >= LIKELY}
        return cls(called, relations, has_the_user, own)

    def includes(self, fact: Fact, words: str, verifier: Verifier) -> bool:
        """Whether `fact` may be about the people asked about. `words` come from the excerpt that states `fact`."""
        if fact.attribute in self.own_attributes and _is_of_another(fact):
            return False
        if not (self.called or self.relations) or any(name in words for name in self.called):
            return True
        named = relations_in(f"{words} {fact.relation or ''}")
        is_known_kin = named and not relations_in(words)  # the head files "Oda won't settle" under pets
        if fact.attribute == "pet" and self.relations and self.relations <= PETS and not (named & PETS or is_known_kin):
            return not _is_another_animal(fact.text, self.relations, verifier)
        if fact.attribute == "partner" and _is_the_users_partner(fact, self.relations):
            return True
        if self.relations and named:
            return any(may_be_one_person(one, other) for one in self.relations for other in named)
        return self.has_the_user or (fact.subject != ME and not self.called)

    def introduced(self, words: str) -> str:
        """Returns `words` with the question's term for each person put before the name, as in "my wife Ilse".

        Asked about "my wife", the model does not see that an excerpt about Ilse is about her.
        """
        for name, called in self.called.items():
            if not (relations_in(called) & relations_in(words) or called.split()[-1] in words):
                words = re.sub(rf"\b{re.escape(name)}\b", rf"{called} \g<0>", words, count=1)
        return words


def gives_the_user_anothers(claim: str, told: str, question: str) -> bool:
    """Whether a claim gives the user what was told of somebody else. The verifier takes "Ruben" for "I"."""
    if not opens_in_first_person(claim) or any(people_in(text) or names(text) for text in (claim, question)):
        return False
    agent = AGENT.match(told)
    if not agent or speaks_of_own_life(told) or not set(terms(agent[1])).isdisjoint(terms(claim)):
        # "She put me on iron" tells of the user, and "she told me that she is vegan" does not.
        after_me = re.split(r"\bme\b", told)[-1]
        return bool(OTHERS.search(after_me)) and not says_i(told)
    return not is_common(agent[1], ENGLISH)


def _is_another_animal(told: str, asked: set[str], verifier: Verifier) -> bool:
    """Whether a breed, as in "a whippet called Flo", is surely of another kind than any that is `asked` for."""

    def likeliest(kinds: Iterable[str]) -> float:
        return max((verifier.entailment(told, f"I have a {kind}.") for kind in kinds), default=0)

    return likeliest(asked) < LIKELY and likeliest({"dog", "cat"} - asked) >= SURELY


def _is_the_users_partner(fact: Fact, asked: set[str]) -> bool:
    """As in "married to Jo", which has no word for the relation."""
    is_own = fact.subject == ME and not relations_in(fact.text) and not AGENT.match(fact.text.capitalize())
    return is_own and any(may_be_one_person("partner", relation) for relation in asked)


def _is_of_another(fact: Fact) -> bool:
    names_them = fact.relation or PRONOUN.match(fact.text) or AGENT.match(fact.text)
    return bool(names_them) and fact.subject != ME and not says_i(fact.text)


def _who_is(noun: str, excerpts: Sequence[Excerpt]) -> Iterator[str]:
    for excerpt in excerpts:
        for sentence in (each for each in sentences(excerpt.words) if calls_someone(noun, each)):
            subjects = [excerpt.record.subject] if isinstance(excerpt.record, Fact) else []
            subjects += (person.about for person in people_in(sentence))
            yield from (name for name in subjects[:1] if name[0].isupper())

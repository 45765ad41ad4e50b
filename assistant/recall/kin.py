"""The names behind "my wife" or "our dog", so that what was said of them by name is found too."""

import itertools
from collections.abc import Iterable, Iterator

from assistant.language.subjects import Subject, may_be_one_person, other_words_for_people, people_in, relations_claimed
from assistant.language.terms import terms
from assistant.language.text import sentences
from assistant.recall.index import Index, Role
from assistant.recall.ranking import best_first
from storage.records import Fact

PASSAGES_READ = 12


def people_meant(text: str, index: Index) -> tuple[Subject, ...]:
    if not (wanted := relations_claimed(text)):
        return ()
    scores = index.keywords.scores(terms(" ".join([*wanted, other_words_for_people(text)])))
    rows = list(itertools.islice(best_first(scores * (index["speaker"] == 0)), PASSAGES_READ))

    def named_in(rows: Iterable[int]) -> tuple[Subject, ...]:
        named = (person for row in rows for person in _people_at(row, index) if person.is_named)
        fitting = (person for person in named if any(may_be_one_person(one, person.relation or "") for one in wanted))
        return tuple({person.about: person for person in fitting}.values())

    return named_in(row for row in rows if not index["outdated"][row]) or named_in(rows)


def _people_at(row: int, index: Index) -> Iterator[Subject]:
    if index["role"][row] == Role.FACT and isinstance(fact := index.record_at(row), Fact):
        yield Subject(fact.subject, fact.relation)
    elif index["role"][row] in (Role.STATEMENT, Role.QUESTION):
        yield from (person for sentence in sentences(index.text_at(row)) for person in people_in(sentence))

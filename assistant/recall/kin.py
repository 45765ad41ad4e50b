"""Finds the names behind "my wife" or "our dog", so that what was said of them by name is found too."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from assistant.language.sentences import sentences
from assistant.language.subjects import Subject, may_be_one_person, other_words_for_people, people_in, relations_claimed
from assistant.language.terms import terms
from assistant.memory.index import PassageRole
from assistant.recall.ranking import best_first
from assistant.recall.view import View
from storage.records import Fact, Record

PASSAGES_READ = 12


def people_meant(text: str, view: View, counts: Callable[[Record], bool]) -> dict[Subject, str]:
    """Maps each person whom `text` calls "my wife" or the like to the id of the record that names the person."""
    if not (wanted := relations_claimed(text)):
        return {}
    scores = view.keyword_scores(terms(" ".join([*wanted, other_words_for_people(text)])))
    matches = best_first(scores * (view["speaker"] == 0) * (view["role"] != PassageRole.GONE))
    rows = [row for row in itertools.islice(matches, PASSAGES_READ) if counts(view.record_at(row))]

    def fits(person: Subject) -> bool:
        return person.is_named and any(may_be_one_person(one, person.relation or "") for one in wanted)

    def named_in(rows: Iterable[int]) -> dict[Subject, str]:
        named = ((person, view.record_at(row).id) for row in rows for person in filter(fits, _people_at(row, view)))
        return dict({person.about: (person, source) for person, source in named}.values())

    return named_in(row for row in rows if not view["outdated"][row]) or named_in(rows)


def _people_at(row: int, view: View) -> Iterator[Subject]:
    if view["role"][row] == PassageRole.FACT and isinstance(fact := view.record_at(row), Fact):
        yield Subject(fact.subject, fact.relation)
    elif view["role"][row] in (PassageRole.STATEMENT, PassageRole.QUESTION):
        yield from (person for sentence in sentences(view.text_at(row)) for person in people_in(sentence))

"""Finds which of a few records the user's words mean."""

import difflib
from collections.abc import Sequence
from typing import Generic, NamedTuple

from assistant.language.terms import terms
from storage.records import R

# A term this long counts as another if it is this much like it, since either may hold a slip.
SLIP_LETTERS, SLIP_LIKENESS = 5, 0.82
SURE_SHARE = 0.7  # of the words


class Fit(NamedTuple, Generic[R]):
    records: list[R]  # those that fit best, all equally well
    is_sure: bool  # False if they share too little with the words: "call Dad" with "call Mum"


def fitting(words: str, among: Sequence[R], *, every: bool = False) -> Fit[R]:
    """Returns the records that best fit `words`. Unless `every` is set, one with those very words beats the rest."""
    wanted, own = set(terms(words)), [set(terms(record.text)) for record in among]
    pairs = list(zip(among, own, strict=True))
    same = [record for record, its in pairs if (its == wanted if wanted else record.text.lower() == words.lower())]
    if same and not every:
        return Fit(same, True)
    shared = [sum(_is_among(term, its) for term in wanted) for its in own]
    if not (most := max(shared, default=0)):
        return Fit([], False)
    best = [pair for pair, count in zip(pairs, shared, strict=True) if count == most]
    if most < len(wanted) and (whole := [record for record, its in best if len(its) <= most]):
        return Fit(whole, most >= SURE_SHARE * len(wanted))  # "almond milk" is not "milk"
    return Fit([record for record, _ in best], most >= SURE_SHARE * len(wanted))


def _is_among(term: str, others: set[str]) -> bool:
    if term in others or len(term) < SLIP_LETTERS or term.isdigit():
        return term in others
    return bool(difflib.get_close_matches(term, [each for each in others if each[0] == term[0]], 1, SLIP_LIKENESS))

"""Turns an amount for one length of time into that for another: the rent for a month into the rent for a year."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.language.quantities import Quantity
from assistant.reasoning.clues import Clue
from assistant.reasoning.days import when_in
from assistant.reasoning.pieces import Piece
from assistant.reasoning.supervisor import MOST_WORDS, Part

# Only where one is a whole number of the other. A month is no whole number of weeks.
_TIMES = {("month", "year"): 12, ("week", "year"): 52, ("day", "week"): 7, ("day", "year"): 365}
_PER = re.compile(r"\b(?:an?|1|per|each|every) (?:whole |full )?(day|week|month|year)\b(?! ago)", re.IGNORECASE)


def asks_for_one(question: str) -> bool:
    return bool(_PER.search(question))


def for_the_time_asked(part: Part, clues: Sequence[Clue]) -> tuple[Quantity, Piece] | None:
    """Returns the amount for the time that the part asks about, and the latest rate from which that follows."""
    if not (asked := _PER.search(part.text)):
        return None
    fitting = (clue for clue in clues if part.is_met_by(clue) and part.share_in(clue.sentence) > MOST_WORDS)
    for clue in sorted(fitting, key=lambda clue: clue.excerpt.record.at, reverse=True):
        rates = [(each, per) for each in clue.amounts if (per := _PER.search(clue.figures, each.span[0]))]
        rates = [(each, per) for each, per in rates if each.span[0] < per.start() <= each.span[1] + 1]
        if len(rates) == 1 and (times := _TIMES.get((rates[0][1][1].lower(), asked[1].lower()))):
            amount = rates[0][0]
            piece = Piece(clue, when_in(clue, part), frozenset(part.words), amount)
            return replace(amount, value=amount.value * times), piece
    return None

"""What one memory adds to an answer."""

import re
from dataclasses import dataclass
from datetime import date

from assistant.language.quantities import Quantity
from assistant.language.terms import terms
from assistant.language.times.periods import Period
from assistant.reasoning.clues import Clue

QUOTED_WORDS = 14


@dataclass(frozen=True)
class When:
    """When something happened. "Last month" gives a whole period, and a likeliest day in it."""

    day: date
    period: Period
    is_stated: bool = True  # False if all that is known is the day on which it was told

    @property
    def is_exact(self) -> bool:
        return self.period.first == self.period.last


@dataclass(frozen=True)
class Piece:
    clue: Clue
    when: When
    about: frozenset[str]  # the terms near which its words stand
    amount: Quantity | None = None
    name: str = ""  # of an instance that is counted

    @property
    def quote(self) -> str:
        """Returns the stretch of the user's sentence that has most of what the piece is about."""
        words = self.clue.sentence.rstrip(" .!").split()
        digits = re.sub(r"\D", "", self.clue.figures[slice(*self.amount.span)]) if self.amount else None
        worth = [
            len(self.about.intersection(terms(word))) + 3 * bool(digits and re.sub(r"\D", "", word) == digits)
            for word in words
        ]
        starts = range(max(len(words) - QUOTED_WORDS, 0) + 1)
        most = max(sum(worth[start : start + QUOTED_WORDS]) for start in starts)
        best = [start for start in starts if sum(worth[start : start + QUOTED_WORDS]) == most]
        start = best[len(best) // 2]
        quoted = " ".join(words[start : start + QUOTED_WORDS])
        return f"{'…' * bool(start)}{quoted}{'…' * (start + QUOTED_WORDS < len(words))}"

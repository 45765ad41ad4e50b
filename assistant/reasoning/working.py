"""An answer, and the working that shows where each of its parts came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.answers.excerpts import Excerpt
from assistant.language.locale import Locale
from assistant.reasoning.pieces import Piece, When
from assistant.reasoning.reckon import spell

MOST_LINES = 8


@dataclass(frozen=True)
class Solution:
    result: str
    working: Sequence[str] = ()
    cited: Sequence[Excerpt] = ()
    is_whole: bool = True
    name: str = ""  # the result in a word or two, for a later part to ask about
    sum: str = ""  # that gives the result, if the model wrote one

    def text(self, brief: bool) -> str:
        result = f"{self.sum} = {self.result}" if self.sum and not brief else self.result
        if brief or not self.working:
            return result
        return "\n".join([f"{result[0].upper()}{result[1:]}", "", *(f"- {line}" for line in self.working)])


def solved(result: str, pieces: Sequence[Piece], locale: Locale, is_whole: bool = True) -> Solution:
    lines = [_line(piece, locale) for piece in pieces]
    if len(lines) > MOST_LINES + 1:
        lines[MOST_LINES:] = [locale.say("and {} more, in the sources", len(lines) - MOST_LINES)]
    return Solution(result, lines, [piece.clue.excerpt for piece in pieces], is_whole)


def in_part(unknown: Sequence[str], pieces: Sequence[Piece], locale: Locale) -> Solution:
    """Says which parts are unknown, and gives the others without a result."""
    return solved(not_known(unknown, locale), pieces, locale, is_whole=False)


def not_known(parts: Sequence[str], locale: Locale) -> str:
    return locale.say("I don't know this part: {}", " ".join(f"“{part}”" for part in parts))


def spell_when(when: When, locale: Locale) -> str:
    day = locale.day(when.day)
    if not when.is_stated:
        return locale.say("told on {}", day)
    return day if when.is_exact else locale.say("around {}", day)


def _line(piece: Piece, locale: Locale) -> str:
    if piece.amount:
        return f"{spell(piece.amount, locale)}: “{piece.quote}” ({spell_when(piece.when, locale)})"
    return f"{spell_when(piece.when, locale)}: “{piece.quote}”"

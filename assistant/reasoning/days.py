"""Finds out when something happened."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from assistant.language.cues import HEDGE, key_terms
from assistant.language.locale import ENGLISH
from assistant.language.quantities import DAYS_IN, in_figures, quantities
from assistant.language.terms import terms
from assistant.language.times.dates import FUTURE, is_past, mentions
from assistant.language.times.periods import Period, extent_of, period_of
from assistant.language.times.spans import day_in
from assistant.language.voice import OTHERS, POINTER
from assistant.reasoning.clues import Clue
from assistant.reasoning.pieces import Piece, When
from assistant.reasoning.supervisor import Part
from storage.records import Fact

# What a clue gains, on the reranker's scale, by naming a time, and loses by being a wish or a question.
FOR_A_DATE, FOR_A_WISH = 3.5, -4.0
AS_GOOD = 3.0
LONGEST_AGO = 200 * 365
_SINCE = re.compile(r"\bfor (?:\w+ ){0,3}$")
_AGO = re.compile(r" (?:ago|back|now)\b")
_STILL_SO = re.compile(r"(?:\bhave|\bhas|'ve|\bive)\b")


def day_for(part: Part, clues: Sequence[Clue]) -> Piece | None:
    """Returns the time of the event that a part asks about, or of the first or last of its kind if it asks that."""
    pieces = [Piece(clue, when_in(clue, part), frozenset(part.words)) for clue in clues if part.is_met_by(clue)]
    pieces = [piece for piece in pieces if piece.when.is_stated or not is_a_wish(piece.clue.sentence)]
    pieces = [piece for piece in pieces if piece.when.is_stated or part.share_in(piece.clue.sentence) or not part.words]

    def fit(piece: Piece) -> float:
        is_idle = is_a_wish(piece.clue.sentence) or piece.clue.sentence.endswith("?")
        is_idle |= piece.clue.said_on > part.query.today  # in a batch, the present may lie before some messages
        return part.fit(piece.clue) + FOR_A_DATE * piece.when.is_stated + FOR_A_WISH * is_idle

    best = max(pieces, key=fit, default=None)
    if best and part.query.order:
        alike = (piece for piece in pieces if part.fit(piece.clue) >= part.fit(best.clue) - 2 * AS_GOOD)
        happened = [piece for piece in alike if piece.when.day <= piece.clue.said_on] or [best]
        return (min if part.query.order == "first" else max)(happened, key=lambda piece: piece.when.day)
    return best


def each_its_own(parts: Sequence[Part], found: Sequence[Piece | None]) -> list[Piece | None]:
    """Where one sentence gave two parts the same day, a part keeps that only if the sentence names all of it."""

    def is_borrowed(part: Part, piece: Piece) -> bool:
        sharing = [
            each for each in found if each and (each.clue.sentence, each.when) == (piece.clue.sentence, piece.when)
        ]
        return len(sharing) > 1 and part.share_in(piece.clue.in_context) < 1

    return [None if not piece or is_borrowed(part, piece) else piece for part, piece in zip(parts, found, strict=True)]


def when_in(clue: Clue, part: Part, near: int | None = None) -> When:
    """Returns the time that a clue names nearest to the place `near` in its figures, or else to the part's words."""
    text, said = clue.figures, clue.said_on
    places = [near] if near is not None else places_of(part.own_words, text) or places_of(part.words, text) or [0]
    backwards = True if near is not None and not FUTURE.search(text.lower()) else None  # "the £9 from Monday"
    named = list(_times_in(text, said, backwards)) if clue.locale == ENGLISH else []
    # The part's own "the 15 March issue" is the name of a thing.
    own = {mention.iso[5:] for mention in mentions(part.text, said)}
    named = [each for each in named if f"{each[1].day:%m-%d}" not in own] or named
    if named:
        return min(named, key=lambda each: sum(distance(text, each[0], place) for place in places))[1]
    record = clue.excerpt.record
    if iso := (record.when if isinstance(record, Fact) else None) or _day_in_any_words(clue):
        return When(_middle(period_of(iso), said), period_of(iso))
    # A sentence beside it may date it, if one of the two leans on the other.
    lead = clue.lead if key_terms(clue.lead) & part.words or OTHERS.match(text) or POINTER.match(text) else ""
    tail = clue.tail if key_terms(clue.tail) & part.words or POINTER.search(clue.tail) else ""
    for beside in (each for each in (lead, tail) if not each.endswith("?")):
        if found := next(_times_in(in_figures(beside), said), None):
            return found[1]
    return When(said, Period(said, said), is_stated=False)


def places_of(words: set[str], text: str) -> list[int]:
    return [found.start() for found in re.finditer(r"\w+", text) if words.intersection(terms(found[0]))]


def distance(text: str, one: int, other: int) -> float:
    """Returns how far apart two places of a sentence are in words, where the end of a clause counts as several."""
    between = text[min(one, other) : max(one, other)]
    return len(between.split()) + 3 * len(re.findall(r"[,;]| - | and | but ", between))


def is_a_wish(sentence: str) -> bool:
    return bool(HEDGE.search(sentence)) and not is_past(sentence)


def _day_in_any_words(clue: Clue) -> str | None:
    is_worth_trying = clue.locale != ENGLISH or re.search(r"\d/\d", clue.sentence)
    return day_in(clue.sentence, clue.said_on, clue.locale, backwards=True) if is_worth_trying else None


def _times_in(text: str, said: date, backwards: bool | None = None) -> Iterator[tuple[int, When]]:
    """Yields each time with its place. "I have sung for three years" tells when something began."""
    taken: set[int] = set()
    for length in quantities(text, with_dates=True):
        start, end = length.span
        is_a_start = _SINCE.search(text[:start]) and _STILL_SO.search(text[:start].lower())
        if (
            length.kind == "time"
            and (is_a_start or _AGO.match(text, end))
            and length.value * DAYS_IN[length.unit] < LONGEST_AGO
        ):
            day = said - timedelta(round(length.value * DAYS_IN[length.unit]))
            margin = timedelta(int(DAYS_IN[length.unit] * (1 if length.is_rough else 0.45)))
            taken.update(range(start, end))
            yield start, When(day, Period(day - margin, day + margin))
    for mention in mentions(text, said, backwards):
        if taken.isdisjoint(range(*mention.span)):
            period = extent_of(mention, text, said)
            steps = {"last": -1, "next": 1}.get(text[mention.span[0] :][:4].lower(), 0)
            length_in_days = (period.last - period.first).days + 1
            shifted = said + steps * timedelta(length_in_days)
            is_inside = steps and period.first <= shifted <= period.last
            yield mention.span[0], When(shifted if is_inside else _middle(period, said), period)


def _middle(period: Period, said: date) -> date:
    last = min(period.last, said) if period.first <= said else period.last
    return period.first + (last - period.first) // 2

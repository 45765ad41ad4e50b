"""Collects every instance for a total or a count, and counts once what was told twice."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from assistant.language.times.dates import is_past
from assistant.language.times.periods import Period
from assistant.reasoning.amounts import Candidate
from assistant.reasoning.pieces import Piece
from assistant.reasoning.supervisor import Part, topic_of

# How far an amount may fall short of the best: of one named thing, and of an open set.
BEHIND_FOR_A_THING, BEHIND_FOR_A_SET = 1.5, 9.0
# With this many, there may be more than were gathered.
MOST = 100
LONGEST_REMARK, RETOLD_WITHIN_DAYS = 120, 2
_COMPARED = re.compile(r"\b(?:down from|reduced from|up from|instead of|than) $")
_REFUND = re.compile(r"\brefund", re.IGNORECASE)
_EACH = re.compile(r" (?:each|apiece)\b")


def every_amount(part: Part, found: Sequence[Candidate], period: Period | None) -> list[Piece]:
    found = [each for each in found if falls_in(each.piece, period) and not (each.is_unreal or _is_set_off(each, part))]
    behind = BEHIND_FOR_A_THING if part.others else BEHIND_FOR_A_SET
    near = [each for each in found if each.fit >= found[0].fit - behind or _is_plainly_one(each.piece, part)]
    if not part.others:  # a plan may have failed to split "the kettle n toaster"
        untold = part.words.difference(*(topic_of(each.piece.clue.in_context) for each in near))
        near += [each for each in found if is_dated(each.piece) and untold & topic_of(each.piece.clue.sentence)]
    return once_each((_for_all(each.piece) for each in near), part)


def is_dated(piece: Piece) -> bool:
    """A short remark in the past tense is made on the day."""
    is_a_remark = len(piece.clue.excerpt.record.text) <= LONGEST_REMARK and is_past(piece.clue.sentence)
    return piece.when.is_stated or is_a_remark


def _is_plainly_one(piece: Piece, part: Part) -> bool:
    return is_dated(piece) and len(piece.clue.amounts) == 1 and part.share_in(piece.clue.sentence) == 1


def _is_set_off(candidate: Candidate, part: Part) -> bool:
    """Whether an amount is what something was reduced from, or money that came back."""
    text, start = candidate.piece.clue.figures, candidate.amount.span[0]
    return bool(_COMPARED.search(text[:start]) or (_REFUND.search(text) and not _REFUND.search(part.text)))


def _for_all(piece: Piece) -> Piece:
    """Turns "6 pots at £4 each" into £24."""
    amount, counts = piece.amount, [each for each in piece.clue.amounts if each.names_a_thing]
    if not (amount and len(counts) == 1 and _EACH.match(piece.clue.figures, amount.span[1])):
        return piece
    return replace(piece, amount=replace(amount, value=amount.value * counts[0].value))


def falls_in(piece: Piece, period: Period | None) -> bool:
    return not period or period.overlaps(piece.when.period)


def once_each(pieces: Iterable[Piece], part: Part) -> list[Piece]:
    """Returns the pieces in the order of time, with the first telling given of each event."""
    kept: list[Piece] = []
    for piece in pieces:
        if not any(_are_one(piece, other, part) for other in kept):
            kept.append(piece)
    return sorted(kept, key=lambda piece: piece.when.day)


def by_name(pieces: Iterable[Piece]) -> list[Piece]:
    """Returns one piece for each thing. Two names with a word in common are taken for one."""
    kept: list[Piece] = []
    for piece in pieces:
        if all(piece.about.isdisjoint(other.about) for other in kept):
            kept.append(piece)
    return sorted(kept, key=lambda piece: piece.when.day)


def is_retold(one: Piece, other: Piece) -> bool:
    """Whether two pieces are one amount in much the same words, and so cannot answer two parts."""
    first, second = (topic_of(piece.clue.sentence) for piece in (one, other))
    tells_them_apart = (first ^ second) & (one.about ^ other.about) or not _are_at_one_time(one, other)
    return bool(one.amount and other.amount and one.amount.value == other.amount.value) and not tells_them_apart


def _are_at_one_time(one: Piece, other: Piece) -> bool:
    return one.when.period.overlaps(other.when.period)


def _are_one(one: Piece, other: Piece, part: Part) -> bool:
    if one.amount and other.amount and one.amount.value != other.amount.value:
        return False
    if one.when.is_stated and other.when.is_stated:
        return _are_at_one_time(one, other)
    if not one.clue.excerpt.messages.isdisjoint(other.clue.excerpt.messages):
        return True
    if is_dated(one) and is_dated(other) and abs(one.when.day - other.when.day).days > RETOLD_WITHIN_DAYS:
        return False
    values = [{amount.value for amount in piece.clue.amounts} for piece in (one, other)]
    if all(values) and values[0].isdisjoint(values[1]):
        return False
    shared = (topic_of(one.clue.sentence) & topic_of(other.clue.sentence)) - part.words
    return bool(shared) or one.when.day == other.when.day

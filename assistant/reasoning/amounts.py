"""Finds the amounts that the parts of a plan ask for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from assistant.language.cues import HEDGE, NEGATION, clauses, key_terms
from assistant.language.locale import ENGLISH
from assistant.language.quantities import Kind, Quantity
from assistant.language.times.dates import FUTURE, is_past
from assistant.reasoning.clues import Clue
from assistant.reasoning.days import distance, places_of, when_in
from assistant.reasoning.pieces import Piece
from assistant.reasoning.supervisor import Part
from models.finder import Finder

# What an amount gains, on the reranker's scale.
FOR_THE_FINDER, FOR_ITS_CONFIDENCE, FOR_EACH_WORD_AWAY, FOR_A_WISH, FOR_A_RANK = 3.0, 0.35, -0.15, -7.0, -2.0
FOR_MONEY = 4.0  # a question about any other kind of amount usually names its unit
FURTHEST = 25
LEAST_FOR_A_BARE_NUMBER, SURE = -3.0, 3.0  # on the finder's scale


@dataclass(frozen=True)
class Candidate:
    piece: Piece
    fit: float
    confidence: float  # the finder's, or its least if it points elsewhere
    is_unreal: bool

    @property
    def amount(self) -> Quantity:
        assert self.piece.amount
        return self.piece.amount

    def is_of(self, kind: Kind | None) -> bool:
        """People leave out the currency, and say "I am 40" for an age. The finder must vouch for such a number."""
        amount = self.amount
        if amount.kind in ("plain", "rank"):
            is_vouched_for = self.confidence >= LEAST_FOR_A_BARE_NUMBER or self.piece.clue.locale != ENGLISH
            is_vouched_for = is_vouched_for or (kind == "money" and self._stands_like_a_price())
            return kind in ("plain", "rank") or (is_vouched_for and not amount.names_a_thing)
        return amount.kind == kind or (amount.unit == "pound" and kind == "money")

    def _stands_like_a_price(self) -> bool:
        """As the 9 does in "a mop for £12 and a bucket for 9"."""
        clue, start = self.piece.clue, self.amount.span[0]
        prices = [
            each for each in clue.amounts if each.kind == "money" and key_terms(clue.figures[each.span[1] : start])
        ]
        leads = [clue.figures[: each.span[0]].split()[-1:] for each in prices]
        return clue.figures[:start].split()[-1:] in filter(None, leads)


def candidates(part: Part, clues: Sequence[Clue], finder: Finder) -> list[Candidate]:
    """Returns every amount of the clues, the one that best answers the part first."""
    found = [each for clue in clues for each in _in(clue, part, finder)]
    denied = [each for each in found if _is_denied(each)]
    standing = (each for each in found if not any(_denies(other, each) for other in denied))
    return sorted(standing, key=lambda each: -each.fit)


def _is_denied(candidate: Candidate) -> bool:
    """As the 35 is in "it was 30, not 35"."""
    before = candidate.piece.clue.figures[: candidate.amount.span[0]].split()
    return bool(before and NEGATION.fullmatch(before[-1]))


def _denies(denied: Candidate, other: Candidate) -> bool:
    is_earlier = other.piece.clue.excerpt.record.at <= denied.piece.clue.excerpt.record.at
    return is_earlier and other.amount.value == denied.amount.value


def from_one_sentence(parts: Sequence[Part], found: Sequence[list[Candidate]], finder: Finder) -> list[list[Candidate]]:
    """Lets a part without evidence look in its partner's, as in "I baked 30 and sold 12"."""

    def beside(part: Part, others: Sequence[Candidate]) -> list[Candidate]:
        near = candidates(part, [each.piece.clue for each in others[:1]], finder)
        return [each for each in near if each.confidence >= SURE and each.amount != others[0].amount]

    return [own or beside(part, others) for part, own, others in zip(parts, found, reversed(found), strict=True)]


def kind_in_common(found: Sequence[Sequence[Candidate]], asked: Kind | None) -> Kind | None:
    """Returns the kind of amount that suits all parts best, so that no price is added to a weight."""

    def merit(kind: Kind) -> tuple[int, float]:
        best = [max(fits) for part in found if (fits := [each.fit for each in part if each.is_of(kind)])]
        return len(best), sum(best) + FOR_MONEY * (kind == "money")

    kinds = list(dict.fromkeys(each.amount.kind for part in found for each in part))
    return max(kinds, key=merit) if kinds and not asked else asked


def shared_out(found: Sequence[Sequence[Candidate]]) -> list[list[Candidate]]:
    """Gives each part its best amount, and no amount to two parts. The part that it fits better has it."""
    pairs = sorted(
        ((each, number) for number, some in enumerate(found) for each in some), key=lambda pair: -pair[0].fit
    )
    owners: dict[tuple[frozenset[str], Fraction], int] = {}
    for each, number in pairs:
        if number not in owners.values():
            owners.setdefault(_identity(each), number)
    for each, number in pairs:
        owners.setdefault(_identity(each), number)
    return [[each for each in some if owners[_identity(each)] == number] for number, some in enumerate(found)]


def _identity(candidate: Candidate) -> tuple[frozenset[str], Fraction]:
    return frozenset(candidate.piece.clue.excerpt.messages), candidate.amount.value


def _is_unreal(clause: str, written: str) -> bool:
    """Whether a clause only wishes for an amount, or says that it was not paid."""
    return bool(HEDGE.search(clause) or NEGATION.search(clause.partition(written)[0]))


def _is_yet_to_come(clause: str, part: Part) -> bool:
    """Having booked something for £300 looks ahead, and still tells what was paid."""
    has_a_past_verb = any(is_past(word) or word.endswith("ed") for word in clause.split())
    return is_past(part.text) and bool(FUTURE.search(clause.lower())) and not has_a_past_verb


def _in(clue: Clue, part: Part, finder: Finder) -> Iterator[Candidate]:
    text = clue.figures
    lead = clue.in_context.removesuffix(clue.sentence)
    finding = finder.find(part.text, [f"{lead}{text}"])[0] if clue.locale == ENGLISH else None
    pointed = re.findall(r"\d+(?:\.\d+)?", finding.text)[:1] if finding else []
    places = places_of(part.own_words, text) or places_of(part.words, text)
    for amount in (each for each in clue.amounts if not each.is_rough):
        written = text[slice(*amount.span)]
        if re.search(rf"(?<!\d){amount.value}(?!\d)", part.text):  # it names the thing
            continue
        is_pointed_at = bool(finding and pointed and pointed[0] in re.findall(r"\d+(?:\.\d+)?", written))
        confidence = min(max(finding.confidence, -10), 10) if finding and is_pointed_at else -10
        if part.has_the_verb(text[: amount.span[0]].rstrip().rpartition(" ")[2]):  # as in "spent 18"
            confidence = max(confidence, LEAST_FOR_A_BARE_NUMBER)
        away = min((distance(text, amount.span[0], place) for place in places), default=FURTHEST)
        own_clauses = [clause for clause in clauses(text) if written in clause]
        is_unreal = any(_is_unreal(clause, written) or _is_yet_to_come(clause, part) for clause in own_clauses)
        if finding and not part.words and amount.kind != "money" and confidence < LEAST_FOR_A_BARE_NUMBER:
            continue  # "How old am I?" has no word to look for
        fit = part.fit(clue) + FOR_THE_FINDER * is_pointed_at + FOR_ITS_CONFIDENCE * confidence
        fit += FOR_EACH_WORD_AWAY * min(away, FURTHEST) + FOR_A_WISH * is_unreal + FOR_A_RANK * (amount.kind == "rank")
        piece = Piece(clue, when_in(clue, part, amount.span[0]), frozenset(part.words), amount)
        yield Candidate(piece, fit, confidence, is_unreal)

"""Counts occasions and things, unless the user has told the number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from assistant.inference.runtime import Runtime
from assistant.language.cues import HEDGE, NEGATION, clauses, key_terms
from assistant.language.locale import ENGLISH
from assistant.language.quantities import Quantity
from assistant.language.questions import asking_which, is_question, what_is_counted
from assistant.language.reader import Reader
from assistant.language.terms import terms
from assistant.language.times.dates import is_past
from assistant.reasoning import amounts, instances
from assistant.reasoning.clues import Clue
from assistant.reasoning.days import when_in
from assistant.reasoning.pieces import Piece
from assistant.reasoning.supervisor import MOST_WORDS, Part

# On the finder's scale: for a number that was told, and for the name of a thing.
LEAST_FOR_A_NUMBER, LEAST_FOR_A_THING, SURELY_THE_NUMBER = 0.0, 2.0, 5.0
LEAST_TELLING = 0.7
AS_GOOD = 6.0  # on the reranker's
WORDS_AFTER_A_NUMBER, WORDS_AFTER_A_RANK, MOST_THINGS = 4, 2, 14


@dataclass(frozen=True)
class Count:
    pieces: Sequence[Piece]
    is_sure: bool = True  # False where code cannot tell that it has every thing of the kind

    @property
    def number(self) -> Quantity:
        return Quantity(Fraction(sum(piece.amount.value if piece.amount else 1 for piece in self.pieces)), "plain")


def counted(part: Part, clues: Sequence[Clue], runtime: Runtime) -> Count:
    clues = [clue for clue in clues if part.is_named_in(f"{clue.in_context} {clue.excerpt.record.text}")]
    told = [each for each in _numbers_told(part, clues, runtime) if instances.falls_in(each, part.query.period)]
    occasions = [
        piece for piece in _occasions(part, clues, runtime.reader) if instances.falls_in(piece, part.query.period)
    ]
    # A number with a time of its own, as in "twice last week", adds to the others. Any other is the count so far.
    if so_far := [piece for piece in told if _is_a_running_count(piece) or not (occasions[1:] or told[1:])]:
        undated = [piece.amount.value for piece in so_far if piece.amount and not instances.is_dated(piece)]
        # A higher number that follows it is a running count too, as in "that makes six".
        so_far += [piece for piece in told if undated and piece.amount and piece.amount.value > max(undated)]
        latest = max(so_far, key=lambda piece: piece.clue.excerpt.record.at)
        later = [each for each in occasions if instances.is_dated(each) and each.when.day > latest.clue.said_on]
        return Count([latest, *instances.once_each(later, part)], is_sure=not later)
    if len(found := instances.once_each([*told, *occasions], part)) > 1:
        is_each_dated = all(map(instances.is_dated, found))  # else two tellings may be of one occasion
        return Count(found, is_each_dated and len(found) < instances.MOST)
    things = [piece for piece in _things(part, clues, runtime) if instances.falls_in(piece, part.query.period)]
    return Count(instances.by_name(things), is_sure=False) if things[1:] else Count(found, is_sure=False)


def _is_a_running_count(piece: Piece) -> bool:
    return not instances.is_dated(piece) or bool(piece.amount and piece.amount.kind == "rank")  # "my fifth"


def _numbers_told(part: Part, clues: Sequence[Clue], runtime: Runtime) -> list[Piece]:
    counted_words = _counted_noun(part) or part.words

    def is_the_number(each: amounts.Candidate) -> bool:
        reach = WORDS_AFTER_A_RANK if each.amount.kind == "rank" else WORDS_AFTER_A_NUMBER
        after = each.piece.clue.figures[each.amount.span[0] :].split()[: 1 + reach]
        names_them = not counted_words.isdisjoint(terms(" ".join(after)))
        if each.is_unreal or not (each.amount.kind == "plain" or _is_the_users_nth(each, part)):
            return False
        is_vouched_for = each.confidence >= LEAST_FOR_A_NUMBER or each.piece.clue.locale != ENGLISH
        return (names_them and (is_vouched_for or instances.is_dated(each.piece))) or _is_sure(each)

    having = [clue for clue in clues if clue.amounts and part.is_met_by(clue)]
    found = list(filter(is_the_number, amounts.candidates(part, having, runtime.finder)))
    return [
        each.piece
        for each in found
        if each.fit >= found[0].fit - AS_GOOD or instances.is_dated(each.piece) or _is_sure(each)
    ]


def _is_the_users_nth(candidate: amounts.Candidate, part: Part) -> bool:
    """My fifth race makes five, though not five this month. The second book, or my first cake, gives no count."""
    before = candidate.piece.clue.figures[: candidate.amount.span[0]].lower().split()[-1:]
    is_a_later_one = candidate.amount.kind == "rank" and candidate.amount.value > 1
    return is_a_later_one and before in (["my"], ["our"]) and not (part.query.period and not part.query.anchor)


def _counted_noun(part: Part) -> set[str]:
    """The noun ends the first run of telling words: "red pens" are no "red cups", and "pens in a box" are pens."""
    first, *rest = what_is_counted(part.text).split() or [""]
    named = takewhile(lambda word: terms(word) and not is_past(word), rest)
    return set(terms(" ".join([first, *named]))[-1:])


def _is_sure(candidate: amounts.Candidate) -> bool:
    return candidate.confidence >= SURELY_THE_NUMBER


def _occasions(part: Part, clues: Sequence[Clue], reader: Reader) -> Iterator[Piece]:
    """Yields the tellings that have the question's own words, and say that the thing did happen."""
    noun = _counted_noun(part) & part.words  # "times" is no word of the subject
    for clue in (clue for clue in clues if noun <= set(terms(clue.in_context))):
        telling = [clause for clause in clauses(clue.sentence) if part.share_in(clause) >= MOST_WORDS]
        if any(
            not (HEDGE.search(clause) or NEGATION.search(clause) or is_question(clause)) for clause in telling
        ) and _happened(clue):
            piece = Piece(clue, when_in(clue, part), frozenset(part.words))
            is_told = piece.when.is_stated or is_past(clue.sentence) or _tells(clue.sentence, reader)
            if is_told and piece.when.day <= clue.said_on:
                yield piece


def _tells(sentence: str, reader: Reader) -> bool:
    tellings = reader.tellings(sentence)
    return tellings["event"] + tellings["lasting"] >= LEAST_TELLING and not HEDGE.search(sentence)


def _happened(clue: Clue) -> bool:
    """Whether a sentence does not end by taking its start back, as "I meant to go, but didn't" does."""
    return not re.search(rf"(?:{NEGATION.pattern})(?<!\bno)\W*$", clue.sentence, re.IGNORECASE)


def _things(part: Part, clues: Sequence[Clue], runtime: Runtime) -> Iterator[Piece]:
    """Yields the things of a kind, which are told by their own names: a "tench" is a "fish"."""
    telling = [clue for clue in clues if not (is_question(clue.sentence) or HEDGE.match(clue.sentence))][:MOST_THINGS]
    findings = runtime.finder.find(asking_which(part.text), [clue.in_context for clue in telling])
    for clue, finding in zip(telling, findings, strict=True):
        if finding.confidence >= LEAST_FOR_A_THING and (own := key_terms(finding.text) - part.words):
            yield Piece(clue, when_in(clue, part), frozenset(own), name=finding.text)

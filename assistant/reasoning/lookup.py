"""Looks for a simple answer sentence by sentence, after the quick way has found none in whole messages."""

from collections.abc import Sequence

from assistant.language.cues import NEGATION, key_terms
from assistant.language.locale import ENGLISH
from assistant.language.numbers import numbers
from assistant.language.questions import asks_a_price, form_of, is_question
from assistant.reasoning import instances
from assistant.reasoning.clues import Clue
from assistant.reasoning.days import is_a_wish, when_in
from assistant.reasoning.pieces import Piece
from assistant.reasoning.reckon import spell
from assistant.reasoning.supervisor import Part
from models.finder import Finder

# No model words this answer and none checks it, so the finder must be sure, and the sentence on the very subject.
LEAST_CONFIDENCE, LEAST_SHARE, AS_SURE = 3.0, 0.66, 6.0


def looked_up(part: Part, clues: Sequence[Clue], finder: Finder) -> Piece | None:
    """Returns the latest sentence that surely answers, with the answer as its name."""
    if form_of(part.text) in ("yes or no", "date", "list"):
        return None
    fitting = [clue for clue in clues if _is_plain(clue) and part.is_met_by(clue)]
    fitting = [clue for clue in fitting if part.share_in(clue.in_context) >= LEAST_SHARE]
    prices = [(clue, each) for clue in fitting for each in clue.amounts if each.kind == "money"]
    if asks_a_price(part.text) and len({each.value for _, each in prices}) == 1:  # a hurried note puzzles the finder
        clue, price = prices[0]
        piece = Piece(clue, when_in(clue, part), frozenset(part.words), price, spell(price, ENGLISH))
        return piece if instances.falls_in(piece, part.query.period) else None
    found = [
        (finding.confidence, Piece(clue, when_in(clue, part), frozenset(key_terms(finding.text)), name=finding.text))
        for clue, finding in zip(fitting, finder.find(part.text, [clue.in_context for clue in fitting]), strict=True)
        if finding.confidence >= LEAST_CONFIDENCE and (key_terms(finding.text) - part.words or numbers(finding.text))
    ]
    found = [(confidence, piece) for confidence, piece in found if instances.falls_in(piece, part.query.period)]
    if len({piece.about for _, piece in found if not numbers(piece.name)}) > 1:  # one item is not the whole list
        return None
    rivals = (piece for confidence, piece in found if confidence >= max(each for each, _ in found) - AS_SURE)
    return max(rivals, key=lambda piece: piece.clue.excerpt.record.at, default=None)


def _is_plain(clue: Clue) -> bool:
    return clue.locale == ENGLISH and not (
        is_question(clue.sentence) or NEGATION.search(clue.sentence) or is_a_wish(clue.sentence)
    )

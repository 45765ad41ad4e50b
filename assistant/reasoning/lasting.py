"""Works out how long something lasted. Only sleep knows that: it has noted which fact began it, and which ended it."""

from dataclasses import replace

from assistant.answers.excerpts import Excerpt
from assistant.language.attributes import SINGLE
from assistant.reasoning.clues import Clue, ClueFinder
from assistant.reasoning.days import when_in
from assistant.reasoning.pieces import Piece
from assistant.reasoning.supervisor import MOST_WORDS, Part
from storage.records import Fact


def start_and_end(part: Part, clues: ClueFinder) -> list[Piece]:
    """Returns nothing unless both have a date, and the second is plainly the end of the first."""
    for clue in clues.find(part.query, _has_begun_and_ended):
        began = clue.excerpt.record
        assert isinstance(began, Fact)
        ended = clues.successor_of(began)
        if not (ended and ended.when and part.is_met_by(clue) and part.share_in(began.text) >= MOST_WORDS):
            continue
        takes_its_place = ended.attribute == began.attribute and began.attribute in SINGLE
        if takes_its_place or part.share_in(ended.text) >= MOST_WORDS:
            both = (clue, replace(clue, excerpt=Excerpt(ended, ended.text), lead="", tail=""))
            start, end = (Piece(each, when_in(each, part), frozenset(part.words)) for each in both)
            if start.when.day < end.when.day:
                return [start, end]
    return []


def _has_begun_and_ended(clue: Clue) -> bool:
    fact = clue.excerpt.record
    return isinstance(fact, Fact) and fact.stance == "began" and bool(fact.when and fact.replaced_by)

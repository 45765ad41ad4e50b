"""Gathers what a question such as "whats that each" leans on: the last turns, and memories on the same matter."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from assistant.answers.excerpts import Excerpt
from assistant.language.clause import TELLING
from assistant.language.cues import clauses, key_terms
from assistant.language.lemmas import in_base_forms
from assistant.language.questions import has_a_question_word, is_question
from assistant.language.slips import may_correct, slip_corrected
from assistant.language.statements import own_sentences
from assistant.language.times.dates import without_dates
from assistant.reasoning.clues import Clue, ClueFinder
from assistant.reasoning.supervisor import MOST_WORDS, Part
from storage.records import Fact, Message

TURNS_LOOKED_AT, LONGEST_REMARK, MOST_RECALLED = 5, 220, 2
# The first line of a reply that code worked out: a sum, or a lone amount above its working.
_RESULT = re.compile(r"[^\n]*\d[^\n]* = \S*\d\S*(?=\n\n- |$)|\S*\d\S*(?=\n\n- )")


@dataclass(frozen=True)
class Remark:
    """Something that the user said, with its reply if that is one of the last turns."""

    excerpt: Excerpt
    reply: Message | None = None

    @property
    def words(self) -> str:
        return self.excerpt.words

    @property
    def result(self) -> str:
        """Returns what code worked out in reply, if it did."""
        is_by_code = self.reply and (self.reply.calls or self.reply.sources)
        found = _RESULT.match(self.reply.text) if self.reply and is_by_code else None
        return found[0] if found else ""

    @property
    def tells(self) -> bool:
        """False for a question or a request, whose figures are those of another matter."""
        acts = getattr(self.excerpt.record, "acts", ())
        asks = has_a_question_word(self.words) or (self.reply and self.reply.calls) or acts == ("writing",)
        return not asks or (TELLING.issuperset(acts) and not is_question(self.words))

    @property
    def answer(self) -> "Remark | None":
        """Returns the reply to a question, if that is short and rests on memory."""
        if self.reply and self.reply.sources and not self.reply.calls and len(self.reply.text) <= LONGEST_REMARK:
            return Remark(Excerpt(self.reply, self.reply.text))
        return None

    @property
    def matter(self) -> set[str]:
        return key_terms(in_base_forms(without_dates(self.words)))


def last_turns(clues: ClueFinder) -> list[Remark]:
    """Returns the user's last short messages, the oldest first."""
    screening = clues.briefer.screening
    earlier = screening.allowed(clues.earlier[-2 * TURNS_LOOKED_AT :])
    replies = {said.parent: said for said in earlier if said.role == "assistant"}
    own = (Excerpt(said, " ".join(own_sentences(said))) for said in earlier if len(said.text) <= LONGEST_REMARK)
    return [Remark(excerpt, replies.get(excerpt.record.id)) for excerpt in screening.harmless(list(own))]


def with_slips_mended(remarks: Sequence[Remark]) -> list[Remark]:
    """Puts a corrected figure in place of the slip, and leaves out the correction. A model would add the two."""
    mended: list[Remark] = []
    for remark in remarks:
        told = [clause for each in mended if each.tells for clause in clauses(each.words)]
        found = slip_corrected(remark.words, told, told, told) if may_correct(remark.words) else None
        if found and found[1]:
            slip, mistaken = found
            mended = [
                replace(each, excerpt=each.excerpt.reworded(slip.mend(each.words)))
                if mistaken.intersection(clauses(each.words))
                else each
                for each in mended
                if not each.result
            ]
        else:
            mended.append(remark)
    return mended


def named_by(part: Part, clues: ClueFinder, wanted: Callable[[Clue], bool]) -> list[Remark]:
    """Returns the memories that have most of the words of a question, the best first."""
    found = clues.find(part.query, wanted) if part.words else []
    fitting = (clue for clue in found if part.is_met_by(clue) and part.share_in(clue.in_context) >= MOST_WORDS)
    return _once_each(sorted(fitting, key=part.fit, reverse=True))


def bearing_on(remark: Remark, clues: ClueFinder, wanted: Callable[[Clue], bool]) -> list[Remark]:
    """Returns other memories on a remark's matter, such as the debt of which it tells a payment."""
    found = _once_each(clues.find(clues.query(remark.words), wanted)) if remark.matter else []
    others = (each for each in found if each.excerpt.messages.isdisjoint(remark.excerpt.messages))
    return [each for each in others if each.matter & remark.matter][:MOST_RECALLED]


def in_order(remarks: Sequence[Remark]) -> list[Remark]:
    """Returns the remarks by their time. Of two from one message, the first given stays."""
    first: dict[frozenset[str], Remark] = {}
    for remark in remarks:
        first.setdefault(frozenset(remark.excerpt.messages), remark)
    return sorted(first.values(), key=lambda remark: remark.excerpt.record.at)


def _once_each(clues: Iterable[Clue]) -> list[Remark]:
    """A message stands for its facts, of which each may have only one of its figures."""
    short = [clue.excerpt for clue in clues if len(clue.sentence) <= LONGEST_REMARK]
    said = {excerpt.record.id for excerpt in short}
    remarks = (Remark(each) for each in short if not (isinstance(each.record, Fact) and said & each.messages))
    return [each for each in remarks if each.tells]

"""Works out a question that leans on a few remarks, such as "whats that each" or "what day does that fall on"."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from threading import Event

from assistant.language.clause import TELLING, likeliest
from assistant.language.locale import ENGLISH
from assistant.language.numbers import DIGITS
from assistant.language.operations import Operation
from assistant.language.quantities import DAYS_IN
from assistant.language.questions import has_a_question_word
from assistant.language.times.dates import days_named
from assistant.language.voice import POINTER
from assistant.reasoning import day_sums, formula, reckon
from assistant.reasoning.clues import Clue, ClueFinder
from assistant.reasoning.remarks import (
    MOST_RECALLED,
    Remark,
    bearing_on,
    in_order,
    last_turns,
    named_by,
    with_slips_mended,
)
from assistant.reasoning.solver import Solving
from assistant.reasoning.supervisor import Part
from assistant.recall.query import Query
from models.progress import Progress

LONGEST_QUESTION = 160
LEAST_IN_CONTEXT, LEAST_CHANCE, LEAST_AGAINST_THE_READER = 0.25, 0.5, 0.9
TURNS_FOR_A_DAY = 3
ALL_BUT_A_WORD = 0.75
_OTHER_ACTS = TELLING | {"advice", "writing"}
_SUMS: tuple[Operation, ...] = ("total", "average", "difference", "share", "change")


@dataclass(frozen=True)
class FollowUp:
    query: Query
    operation: Operation  # by which a plan would answer it
    clues: ClueFinder
    stop: Event

    @property
    def question(self) -> str:
        return self.clues.message.text

    def solve(self) -> Solving:
        """Returns None if the question is of another kind, or is better left to a plan."""
        if len(self.question) > LONGEST_QUESTION or self.clues.message.pasted or self.query.of_a_reply:
            return None
        if (kind := self._kind()) == "amount" and self._counts_to_the_last_day:
            kind = "until"
        if kind and kind != "amount":
            self.clues.drawn_on.extend(each.excerpt.record.id for each in self._turns)  # one may have mended a day
            return day_sums.worked_out(kind, self.question, self._with_days(), self.query.today)
        remarks = self._with_figures(is_sure=bool(kind)) if kind or self.operation in _SUMS else []
        is_whole = kind and self.operation in ("simple", "share", "change") and formula.figures_in(self.question)[1:]
        if not (remarks or is_whole):
            return None
        yield Progress("Working it out")
        remarks = day_sums.with_the_nights(remarks, self.question, self._turns)
        shown = [*(each.excerpt.record for each in remarks), *(each.reply for each in remarks if each.result)]
        self.clues.drawn_on.extend(record.id for record in shown if record)
        solution = formula.worked_out(self.question, remarks, self.clues.runtime.chat_model, self.stop)
        has_no_other_way = kind and any(each in self._recent for each in remarks)
        return solution if solution and (solution.is_whole or has_no_other_way) else None

    def _kind(self) -> str | None:
        """The head sees the question alone, so the turns before it set how sure it has to be."""
        chances, asks = self.clues.runtime.reader.workings(self.question), has_a_question_word(self.question)
        chance = 1 - chances.pop("other")
        if chance < LEAST_IN_CONTEXT and self.operation not in _SUMS:  # as most messages are, and the user waits
            return None
        follows_a_result = any(each.result for each in self._turns[-1:])
        tells_another = formula.figures_in(self.question) or days_named(self.question, self.query.today)
        if tells_another and not (asks or follows_a_result):
            return None
        told = " ".join(each.words for each in self._recent)
        is_about_them = formula.figures_in(told)[1:] and (not self._part.words or self._part.share_in(told) == 1)
        if is_about_them and self.operation in _SUMS and not self.query.period:
            return "amount"
        least = LEAST_IN_CONTEXT if (is_about_them and asks) or follows_a_result else LEAST_CHANCE
        if _OTHER_ACTS.issuperset(self.clues.message.acts) and not follows_a_result:
            least = LEAST_AGAINST_THE_READER
        return likeliest(chances) if chance >= least else None

    @property
    def _counts_to_the_last_day(self) -> bool:
        """Whether it asks for days or weeks, straight after a message that has a day and no figure."""
        is_of_time = reckon.unit_asked(self.question, ENGLISH) in DAYS_IN
        last = (each for each in self._turns[-1:] if not formula.figures_in(f"{each.words} {self.question}"))
        return is_of_time and any(day_sums.names_a_day(each.excerpt) for each in last)

    @cached_property
    def _part(self) -> Part:
        return Part(self.clues.query(DIGITS.sub("", self.query.text)))  # its own figures are in no memory

    @cached_property
    def _turns(self) -> list[Remark]:
        return last_turns(self.clues)

    @cached_property
    def _recent(self) -> list[Remark]:
        """Returns what the last turns told or worked out, unless the talk has moved on to something else."""
        told = filter(None, (each if each.result or each.tells else each.answer for each in self._turns))
        recent = list(itertools.dropwhile(lambda each: not (each.result or formula.figures_in(each.words)), told))
        on_the_matter = [at for at, each in enumerate(recent) if self._part.share_in(each.words)]
        is_named = on_the_matter and not POINTER.search(self.question)
        if is_named and not any(recent[at].result for at in on_the_matter):
            return self._without_results(recent, on_the_matter[0])
        results = [at for at, each in enumerate(recent) if each.result]
        since = recent[results[-1] + 1 :] if results else []
        if len(_figures_of(since)) > 2:  # they make a sum of their own
            return since
        goes_on = any(each in recent or each.answer in recent for each in self._turns[-2:])
        return recent if on_the_matter or goes_on else []

    def _without_results(self, recent: list[Remark], first_on_the_matter: int) -> list[Remark]:
        """Leaves out the results of other matters, and what was told before this one if a sum can do without."""
        since = [each for each in recent[first_on_the_matter:] if not each.result]
        return since if _figures_of(since, self.question)[1:] else [each for each in recent if not each.result]

    def _with_figures(self, is_sure: bool) -> list[Remark]:
        part, turns, recent = self._part, self._turns, self._recent
        named = [] if POINTER.search(self.question) and recent else named_by(part, self.clues, _has_an_amount)
        just_said = {each.excerpt.record.id for each in turns}
        if recent and is_sure and all(each.excerpt.messages & just_said for each in named[:1]):
            is_alone = len(set(_figures_of(recent, self.question))) == 1
            return in_order([*recent, *(bearing_on(recent[0], self.clues, _has_an_amount) if is_alone else ())])
        if not named:
            return []
        if self.operation != "simple":  # a plan does better, unless one remark has all the figures
            is_whole = part.share_in(named[0].words) >= ALL_BUT_A_WORD and formula.figures_in(named[0].words)[1:]
            if is_whole or not is_sure or part.query.period:
                return named if is_whole and not named[1:] else []
        related = [each for each in recent if each.matter & named[0].matter]
        return in_order([*related, *named[:MOST_RECALLED]])

    def _with_days(self) -> list[Remark]:
        part, recent = self._part, with_slips_mended(self._turns)[::-1][:TURNS_FOR_A_DAY]
        if POINTER.search(self.question) and recent:
            return recent
        on_the_matter = [each for each in recent if part.share_in(each.words)]
        named = [*on_the_matter, *named_by(part, self.clues, _has_a_day)]
        if period := self.query.period:
            found = (Remark(clue.excerpt) for clue in self.clues.find(self.query, _has_a_day, every=True))
            return [each for each in (*named, *recent, *found) if day_sums.lies_within(each.excerpt, period)]
        return [*named, *recent]


def _figures_of(remarks: list[Remark], *before: str) -> list[str]:
    return formula.figures_in(" ".join([*before, *(each.words for each in remarks)]))


def _has_an_amount(clue: Clue) -> bool:
    return bool(formula.figures_in(clue.sentence))


def _has_a_day(clue: Clue) -> bool:
    return day_sums.names_a_day(clue.excerpt)

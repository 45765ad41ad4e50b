"""Decides whether a new adapter is better than what is in use, by trying both on the quantised model."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev
from threading import Event

from msgspec import Struct

from assistant.answers.brevity import without_echo
from assistant.language.questions import form_of
from assistant.language.replies import admits_ignorance, verdict_in
from assistant.language.terms import terms
from assistant.training.general import QUIZ, as_in_chat, reply_to
from assistant.training.staging import turns_of
from models.engine import Engine
from storage.records import Example

MOST_ANSWERS, MOST_UNKNOWN, REPLY_TOKENS = 50, 20, 40
FEWEST_ANSWERS, FEWEST_UNKNOWN = 8, 2
STANDARD_ERRORS = 2

BeforeAndAfter = tuple[float, float]  # with what is in use, and with the new adapter


class Figures(Struct, frozen=True):
    """The results of an exam, before and with the new adapter."""

    held_out: int
    f1: BeforeAndAfter
    noise: float  # a gain in F1 up to this size could be chance
    general: tuple[int, int]  # right answers in the quiz
    quiz: int
    admitted: tuple[int, int]
    unanswerable: int
    own: int  # how many of the held-out examples come from the vault
    own_f1: BeforeAndAfter
    own_noise: float

    @property
    def failing(self) -> str | None:
        """Returns why the new adapter fails the gate, or None if it passes."""
        gain, own_gain = self.f1[1] - self.f1[0], self.own_f1[1] - self.own_f1[0]
        # An adapter that is in use has learnt the primer already, so the next can only win on the user's examples.
        if not (gain > self.noise or (gain > 0 and own_gain > self.own_noise)):
            return "it is not better by more than noise"
        if -own_gain > self.own_noise / STANDARD_ERRORS:
            return "it is worse on your own memories"
        if self.general[1] < self.general[0]:
            return "it knows less in general"
        return "it admits ignorance less often" if self.admitted[1] < self.admitted[0] else None

    def __str__(self) -> str:
        return (
            f"F1 on {self.held_out} held-out examples {self.f1[0]:.2f} → {self.f1[1]:.2f} (noise {self.noise:.2f}), "
            f"and on the {self.own} of them from your memories {self.own_f1[0]:.2f} → {self.own_f1[1]:.2f}; "
            f"general questions {self.general[0]} → {self.general[1]} of {self.quiz}; "
            f"admitted not knowing {self.admitted[0]} → {self.admitted[1]} of {self.unanswerable}"
        )


class Exam:
    """The gate's questions: held-out examples, questions that memory cannot answer, and a general quiz."""

    def __init__(self, held_out: Sequence[Example], of_the_primer: Sequence[Example] = ()) -> None:
        """Adds the primer's examples, since a vault alone has too few, with answers too rough, to show a gain."""
        self._own = [example for example in held_out if example.form != "unknown"][-MOST_ANSWERS:]
        self._answers = [*self._own, *of_the_primer]
        self._unknown = [example for example in held_out if example.form == "unknown"][-MOST_UNKNOWN:]
        self.size = len(self._answers) + len(self._unknown) + len(QUIZ)
        self.is_large_enough = len(self._own) >= FEWEST_ANSWERS and len(self._unknown) >= FEWEST_UNKNOWN

    def marks(self, engine: Engine, adapter: bytes | None, stop: Event) -> Iterator[float]:
        """Applies `adapter` to the engine, and yields a mark from 0 to 1 for each question."""
        engine.adapt(adapter)
        for example in self._answers:
            reply, _ = reply_to(engine, turns_of(example), max(REPLY_TOKENS, 2 * engine.count(example.answer)), stop)
            date = example.answer if form_of(example.text) == "date" else None  # as chat's hint would be
            yield f1(without_echo(reply, example.text, date) if example.brief else reply, example.answer)
        for example in self._unknown:
            yield admits_ignorance(reply_to(engine, turns_of(example), REPLY_TOKENS, stop)[0])
        for question, word in QUIZ.items():
            yield word in re.findall(r"\w+", reply_to(engine, as_in_chat(question), REPLY_TOKENS, stop)[0].lower())

    def figures(self, before: Sequence[float], after: Sequence[float]) -> Figures:
        own, first, second = len(self._own), len(self._answers), len(self._answers) + len(self._unknown)
        return Figures(
            held_out=first,
            f1=(fmean(before[:first]), fmean(after[:first])),
            noise=noise_in(before[:first], after[:first]),
            general=(int(sum(before[second:])), int(sum(after[second:]))),
            quiz=len(QUIZ),
            admitted=(int(sum(before[first:second])), int(sum(after[first:second]))),
            unanswerable=len(self._unknown),
            own=own,
            own_f1=(fmean(before[:own]), fmean(after[:own])),
            own_noise=noise_in(before[:own], after[:own]),
        )


def noise_in(before: Sequence[float], after: Sequence[float]) -> float:
    """Returns the gain that could be chance: `STANDARD_ERRORS` standard errors of the mean paired difference."""
    return STANDARD_ERRORS * stdev(new - old for old, new in zip(before, after, strict=True)) / math.sqrt(len(before))


def _words(text: str) -> list[str]:
    """Returns the words that F1 compares. A leading "no" is no term, but counts, since it may be the whole answer."""
    denial = ["no"] if (verdict := verdict_in(text)) and not verdict.is_yes else []
    return [*terms(text), *denial] or re.findall(r"\w+", text.lower()) or [text]


def f1(reply: str, answer: str) -> float:
    ours, theirs = (Counter(_words(text)) for text in (reply, answer))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())

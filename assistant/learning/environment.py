"""The cases of one kind of task, and what can be worked out from them without the chat model."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from assistant.learning.cases import has_an_exact_answer, is_corrected, plain
from assistant.learning.choice import Choice, has_few_answers
from assistant.learning.conventions import has_a_convention, since_the_change
from assistant.learning.frames import opening
from assistant.learning.pattern import Pattern, by_analogy, newest_pattern
from assistant.memory.store import Memory
from models.encoders import Embedder, Vectors
from storage.records import Experience

# A task belongs if it is as close to a case as most cases are to each other, within these bounds.
LEAST_CLOSENESS, SURE_CLOSENESS = 0.7, 1.2
ENOUGH_TO_TELL, MOST_COMPARED = 8, 500
USUAL_SHARE = 0.25


class Environment:
    """One kind of task, with its cases, oldest first."""

    def __init__(self, name: str, cases: Sequence[Experience], memory: Memory, embedder: Embedder) -> None:
        self.name = name
        self.cases = cases
        self._memory = memory
        self._embedder = embedder

    def without(self, case: Experience) -> "Environment":
        """Returns the environment as if the task of `case` had never been seen."""
        others = [other for other in self.cases if other.text != case.text]
        return Environment(self.name, others, self._memory, self._embedder)

    def only(self, cases: Collection[Experience]) -> "Environment":
        return Environment(self.name, [case for case in self.cases if case in cases], self._memory, self._embedder)

    @cached_property
    def is_taught(self) -> bool:
        return any(case.judge == "teacher" for case in self.cases)

    @cached_property
    def current(self) -> set[str]:
        """Returns the ids of the cases that may serve as examples: those of the present convention, if it changed."""
        return {case.id for case in (since_the_change(self.cases) if has_a_convention(self.cases) else self.cases)}

    @cached_property
    def openings(self) -> set[tuple[str, ...]]:
        """Returns the opening words that are usual among the cases."""
        counts = Counter(opening(case.text) for case in self.cases)
        return {words for words, count in counts.items() if words and count >= USUAL_SHARE * len(self.cases)}

    @cached_property
    def least_closeness(self) -> float:
        """Returns how close to a case a task must be to belong here, if the task lacks a usual opening."""
        if self.openings or len(self.cases) < ENOUGH_TO_TELL:
            return SURE_CLOSENESS
        recent = self._vectors[-MOST_COMPARED:]
        to_the_nearest = (recent @ recent.T - 2 * np.eye(len(recent))).max(axis=1)
        return min(
            max(self._embedder.closeness(float(np.quantile(to_the_nearest, 0.1))), LEAST_CLOSENESS), SURE_CLOSENESS
        )

    def nearest(self, vector: Vectors) -> list[tuple[float, Experience]]:
        """Lists the cases with their closeness, nearest first. A task seen twice gives only its later case."""
        latest = {case.text: place for place, case in enumerate(self.cases)}
        similarities = self._vectors @ vector if self.cases else ()
        places = sorted(latest.values(), key=lambda place: -similarities[place])
        return [(self._embedder.closeness(float(similarities[place])), self.cases[place]) for place in places]

    def solve(self, method: str, task: str, vector: Vectors) -> str | None:
        """Answers `task` by the method "choice" or "pattern".

        Returns None if the method does not apply, or would repeat what the user has called wrong.
        """
        if method == "choice" and self.choice:
            _, nearest = self.nearest(vector)[0]
            answer = self.choice.answer(vector)
            if is_corrected(nearest):
                return nearest.answer or (answer if plain(answer) != plain(nearest.attempt or "") else None)
            return answer
        if method == "pattern" and (pattern := self.pattern):
            last = self.cases[-1]
            return None if is_corrected(last) and pattern.answer(last.text) == last.attempt else pattern.answer(task)
        return None

    def as_just_corrected(self, task: str) -> str | None:
        """Answers `task` by analogy with the last case, if the user corrected that case and both open alike."""
        last = self.cases[-1] if self.cases else None
        is_shown = last and is_corrected(last) and has_an_exact_answer(last) and opening(last.text) == opening(task)
        return by_analogy(last, task) if last and is_shown else None

    @cached_property
    def choice(self) -> Choice | None:
        places = list({case.text: place for place, case in enumerate(self.cases) if has_an_exact_answer(case)}.values())
        answers = [self.cases[place].answer or "" for place in places]
        return Choice(answers, self._vectors[places], self._embedder) if has_few_answers(answers) else None

    @cached_property
    def pattern(self) -> Pattern | None:
        return newest_pattern([case for case in self.cases if has_an_exact_answer(case)])

    @cached_property
    def _vectors(self) -> Vectors:
        return np.stack([self._memory.vector_of(case) for case in self.cases])

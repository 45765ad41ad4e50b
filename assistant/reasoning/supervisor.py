"""Sees that evidence is about the thing that a part asks for: locker 115 says nothing of locker 116."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from assistant.language.cues import key_terms, names
from assistant.language.detection import is_common, locale_of
from assistant.language.lemmas import in_base_forms
from assistant.language.locale import ENGLISH, in_any_language
from assistant.language.numbers import DIGITS, numbers
from assistant.language.subjects import Subject
from assistant.language.terms import terms
from assistant.language.times.dates import CALENDAR_WORDS
from assistant.language.times.periods import without_periods
from assistant.reasoning.clues import Clue, ClueFinder
from assistant.reasoning.plan import Plan
from assistant.recall.query import Query

# On the reranker's scale: what a clue needs if it has few of the part's words, and if it has most of them.
RELEVANT, NOT_UNRELATED = -2.0, -9.5
MOST_WORDS = 0.5
WEIGHT_OF_WORDS = 8.0
STEM_LETTERS = 5


@dataclass(frozen=True)
class Part:
    """One simple question of a plan."""

    query: Query
    others: Sequence[str] = ()  # the plan's other parts

    @property
    def text(self) -> str:
        return self.query.text

    @cached_property
    def words(self) -> set[str]:
        return topic_of(self.text)

    @cached_property
    def own_words(self) -> set[str]:
        """Returns the words that tell this part from the others."""
        return self.words.difference(*map(topic_of, self.others)) or self.words

    @property
    def names_an_option(self) -> bool:
        """False for the parts of "Which gym did I join last?", which names nothing to choose between."""
        return bool(set(terms(self.text)).difference(*map(terms, self.others)))

    def share_in(self, text: str) -> float:
        """Returns the share of the part's words that `text` has. Those that tell it from the others count double."""
        told = _stems(text)
        called = {term for person in self.query.people if told & _stems(person.about) for term in self._of(person)}
        words = [*self.words, *self.own_words]
        return sum(word[:STEM_LETTERS] in told or word in called for word in words) / len(words) if words else 0

    def fit(self, clue: Clue) -> float:
        """Returns how well a clue fits, on the reranker's scale."""
        return clue.relevance + WEIGHT_OF_WORDS * self.share_in(clue.in_context)

    def is_met_by(self, clue: Clue) -> bool:
        told = f"{clue.in_context} {clue.excerpt.record.text} {clue.excerpt.place or ''}"
        if not self.is_named_in(told):
            return False
        if self.others and _stems(told).isdisjoint(word[:STEM_LETTERS] for word in self.own_words):
            return not self.own_words
        has_its_words = self.share_in(clue.in_context) >= MOST_WORDS or self.has_the_verb(clue.sentence)
        return clue.relevance >= (NOT_UNRELATED if has_its_words else RELEVANT)

    def has_the_verb(self, text: str) -> bool:
        """Whether `text` has the verb of a part such as "How much did I spend today?", which names nothing else."""
        if self.words or not self.query.period:
            return False
        asked = _stems(without_periods(self.text)) - {"much", "mani"}
        return not asked.isdisjoint(_stems(text))

    def is_named_in(self, text: str) -> bool:
        """Whether `text` has each figure of the part, and a word of each name."""
        asked, told = without_periods(self.text), set(terms(text))
        named = (name for name in names(asked) if name.lower() not in CALENDAR_WORDS)
        return numbers(" | ".join(DIGITS.findall(asked))) <= numbers(text) and all(
            not told.isdisjoint(terms(name)) for name in named
        )

    @staticmethod
    def _of(person: Subject) -> list[str]:
        return terms(person.relation or "")


def topic_of(question: str) -> set[str]:
    """Returns the terms that say what a question is about, without those that only ask for an amount or a time."""
    locale, words = locale_of(question), without_periods(question).split()
    if locale != ENGLISH:
        words = [word for word in words if not is_common(word.strip("¿?,"), locale)]
    asking = (terms(in_base_forms(word)) for word in in_any_language("asking_an_amount"))
    return {term for term in key_terms(in_base_forms(" ".join(words))).difference(*asking) if len(term) > 1}


def _stems(text: str) -> set[str]:
    return {term[:STEM_LETTERS] for term in terms(in_base_forms(text))}


def parts_of(plan: Plan, clues: ClueFinder) -> list[Part]:
    return [Part(clues.query(part), [other for other in plan.parts if other != part]) for part in plan.parts]

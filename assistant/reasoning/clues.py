"""Finds the sentences that bear on one simple question, in facts, messages and documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from assistant.answers.briefer import Briefer
from assistant.answers.excerpts import Excerpt
from assistant.inference.runtime import Runtime
from assistant.language.cues import key_terms
from assistant.language.detection import locale_of
from assistant.language.lemmas import in_base_forms
from assistant.language.locale import Locale
from assistant.language.moods import only_asks
from assistant.language.quantities import Quantity, in_figures, quantities
from assistant.language.sentences import sentences
from assistant.language.terms import terms
from assistant.language.voice import POINTER
from assistant.recall.query import Query
from storage.records import Fact, Message, Note, Record, of_kind

# How many records are looked at, how many of their sentences are reranked, and how many are kept.
ONE, EVERY = (24, 30, 8), (240, 200, 120)
LEAST_RELEVANCE = -10.5  # on the reranker's scale
SHORT_SENTENCE = 4  # terms
LONGEST_RECORD = 2000  # of a longer one, only the passage that recall found is read


@dataclass(frozen=True)
class Clue:
    """One sentence of a memory."""

    excerpt: Excerpt
    lead: str = ""  # the sentence before it
    tail: str = ""  # the one after

    @property
    def sentence(self) -> str:
        return self.excerpt.words

    @property
    def relevance(self) -> float:
        return self.excerpt.relevance or 0.0

    @property
    def said_on(self) -> date:
        return self.excerpt.said_on

    @property
    def in_context(self) -> str:
        """Returns the sentence, after the one before it if it leans on that, as "It cost 40" does."""
        leans = POINTER.search(self.sentence) or len(terms(self.sentence)) <= SHORT_SENTENCE
        speaker = f"{self.excerpt.speaker}: " if self.excerpt.speaker else ""
        return f"{speaker}{self.lead if leans else ''} {self.sentence}".strip()

    @cached_property
    def locale(self) -> Locale:
        return locale_of(self.sentence)

    @cached_property
    def figures(self) -> str:
        return in_figures(self.sentence, self.locale)

    @cached_property
    def amounts(self) -> list[Quantity]:
        found = quantities(self.figures)  # "the one I bought" holds no amount
        return [each for each in found if each.value != 1 or each.kind != "plain" or "1" in self.sentence]


@dataclass(frozen=True)
class ClueFinder:
    briefer: Briefer
    runtime: Runtime
    message: Message  # that is being answered
    earlier: Sequence[Message]
    of_replies: bool = False  # whether the question is about what the assistant said
    drawn_on: list[str] = field(default_factory=list)  # the ids of the records that gave a name, or mended words

    def query(self, part: str) -> Query:
        return replace(self.briefer.search.query(part, self.message.at.date()), of_the_past=True)

    def find(
        self, query: Query, wanted: Callable[[Clue], bool] = bool, every: bool = False, standing: bool = False
    ) -> list[Clue]:
        """Returns the `wanted` clues, the most relevant first: a few, or `every` one that may be an instance.

        What has since changed is among them, unless they must be `standing`.
        """
        topic = key_terms(in_base_forms(query.text))
        records, reranked, kept = EVERY if every else ONE
        hits = self.briefer.search.candidates(query, records, accept=self._may_tell)
        found = [
            Excerpt(hit.record, hit.record.text if len(hit.record.text) <= LONGEST_RECORD else hit.text, hit.why)
            for hit in hits
        ]
        unsaved = [each for each in self.briefer.screening.unsaved(self.earlier) if self._may_tell(each.record)]
        clues = [clue for excerpt in (*unsaved, *found) for clue in _sentences_of(excerpt) if wanted(clue)]
        clues.sort(key=lambda clue: -len(query.terms.intersection(terms(clue.in_context))) - 2 * clue.excerpt.score)
        if not (clues := clues[:reranked]):
            return []
        scores = self.runtime.reranker.scores(query.text, [clue.in_context for clue in clues]).tolist()
        ranked = sorted(zip(scores, clues, strict=True), key=lambda pair: -pair[0])[:kept]
        near = [
            replace(clue, excerpt=replace(clue.excerpt, relevance=score))
            for score, clue in ranked
            if score >= LEAST_RELEVANCE or not topic.isdisjoint(terms(in_base_forms(clue.sentence)))
        ]
        excerpts = [clue.excerpt for clue in near]
        told = self.briefer.screening.as_evidence(excerpts, query, self.message, self.earlier, standing)
        self.drawn_on.extend([*query.naming, *(each.mended for some in told for each in some if each.mended)])
        return [replace(clue, excerpt=each) for clue, some in zip(near, told, strict=True) for each in some]

    def successor_of(self, fact: Fact) -> Fact | None:
        memory = self.briefer.search.memory
        found = of_kind(filter(None, [memory.get(fact.replaced_by)]), Fact)
        return next(filter(memory.once_held, self.briefer.screening.allowed(found)), None)

    def _may_tell(self, record: Record) -> bool:
        if self.message.id in (record.id, getattr(record, "parent", None), *record.sources[:1]) or only_asks(record):
            return False
        if isinstance(record, Message) and record.role == "assistant":
            # Its examples are not the user's life, and a reply that drew on memories would have them counted twice.
            return self.of_replies and not (record.sources or record.calls)
        return isinstance(record, Message | Fact | Note) and (not record.origin.is_hearsay or _is_vouched_for(record))


def _is_vouched_for(record: Record) -> bool:
    return isinstance(record, Fact) and not record.hearsay_of


def _sentences_of(excerpt: Excerpt) -> Iterator[Clue]:
    each = ["", *sentences(excerpt.words), ""]
    for lead, sentence, tail in zip(each, each[1:], each[2:], strict=False):
        yield Clue(replace(excerpt, words=sentence), lead, tail)

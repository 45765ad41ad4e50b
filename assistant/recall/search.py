"""Runs a recall from start to end: ranks, keeps what still counts, reranks, and drops what is not relevant."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as revised
from datetime import date

from msgspec.structs import replace

from assistant.base.text import one_line
from assistant.inference.runtime import Runtime
from assistant.language.terms import share_found, terms
from assistant.language.times.periods import Period
from assistant.memory.index import period_referred_to
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from assistant.memory.vectors import searchable_text
from assistant.recall.hit import Hit
from assistant.recall.kin import people_meant
from assistant.recall.query import Query, understand
from assistant.recall.ranking import rank, statements_along
from assistant.recall.signals import WEIGHTS, SignalWeights
from assistant.recall.tuning import Tuning, tuning_of
from assistant.recall.view import view_for
from storage.records import Fact, Message, Record, of_kind

RERANKED = 24
UNRELATED, ANSWERS = -11.0, 0.0  # on the reranker's scale
LEAST_RELEVANCE = -9.0
LEAST_CLOSENESS = 0.55
LEAST_SHARED = 0.5  # of a general question's words
LEAST_SHARE_OF_THE_BEST = 0.4


@dataclass(frozen=True)
class Search:
    """Searches memory for `audience`. What is withheld from the audience is neither found nor weighed."""

    memory: Memory
    runtime: Runtime
    audience: Audience
    weights: SignalWeights = field(default_factory=lambda: WEIGHTS)

    def query(self, text: str, today: date, asked_before: Sequence[str] = ()) -> Query:
        """Turns a question into a `Query`, looking up who "my sister" is and when "before I moved" was."""
        query = understand(text, today, self.runtime, asked_before)
        with view_for(self.audience, self.memory) as view:
            people = people_meant(query.text, view, self._stands)
        with_names = query.terms.union(*(terms(person.about) for person in people))
        query = revised(query, people=tuple(people), naming=tuple(people.values()), terms=with_names)
        if query.anchor and (events := self.find(understand(query.anchor.event, today, self.runtime), 1, reranked=4)):
            day = day_of(events[0].record, events[0].text)
            if query.anchor.before:
                return revised(query, period=Period(date.min, date.fromordinal(max(day.toordinal() - 1, 1))))
            return revised(query, period=Period(day, date.max))
        return query

    def find(
        self,
        query: Query,
        limit: int,
        kind: str | None = None,
        accept: Callable[[Record], bool] = lambda record: True,
        reranked: int = RERANKED,
    ) -> list[Hit]:
        """Returns up to `limit` hits, best first, or none if nothing is relevant. The top `reranked` are reranked."""
        hits = self.candidates(query, max(limit, reranked), kind, accept)
        hits = self._reranked(query, hits[:reranked]) + hits[reranked:]
        withheld = self.audience.withheld_in(self.memory)  # more may have been marked while the reranker ran
        hits = [hit for hit in hits if hit.record.id not in withheld]
        hits = [hit for hit in hits if not _is_faded(hit.record) or self._is_asked_for(hit)]
        if not any(self._is_relevant(hit, query) for hit in hits):
            return []
        least_score, least_keywords = (LEAST_SHARE_OF_THE_BEST * top for top in (hits[0].score, WEIGHTS["keywords"]))
        hits = [
            hit
            for hit in hits
            if hit.score >= least_score or hit.why["keywords"] >= least_keywords or self._is_on_topic(hit, query)
        ]
        return (hits if query.of_the_past else self._successors_first(hits))[:limit]

    def candidates(
        self, query: Query, limit: int, kind: str | None = None, accept: Callable[[Record], bool] = lambda record: True
    ) -> list[Hit]:
        """Returns the best hits that still count, as ranked before the reranker has seen them."""
        with view_for(self.audience, self.memory) as view:
            weights = self.weights
            if tuning := self._tuning():
                query, weights = revised(query, vector=tuning.moved(query.vector)), tuning.over(weights)
            ranked = rank(view, query, weights, kind)
            wanted = (hit for hit in ranked if self._still_counts(hit.record, query) and accept(hit.record))
            return list(itertools.islice(wanted, limit))

    def stating(self, attribute: str, limit: int) -> list[Record]:
        """Returns the user's messages that are likeliest to state a value of `attribute`, whatever their words."""
        direction = self.runtime.reader.direction_of(attribute)
        with view_for(self.audience, self.memory) as view:
            likeliest = statements_along(view, direction)
            return list(itertools.islice(filter(self.memory.is_live, likeliest), limit))

    def _successors_first(self, hits: list[Hit]) -> list[Hit]:
        """Puts a fact before a message that it outdates, which may well have more of the question's words."""
        by_id, ordered = {hit.record.id: hit for hit in hits}, dict[str, Hit]()
        for hit in hits:
            facts = self.memory.facts_of(hit.record) if isinstance(hit.record, Message) else []
            later = [by_id[fact.replaced_by] for fact in facts if fact.replaced_by in by_id and fact.replaced_by]
            ordered |= {each.record.id: each for each in (*later, hit) if each.record.id not in ordered}
        return list(ordered.values())

    def _tuning(self) -> Tuning | None:
        """Returns the learnt ranking, unless anything is withheld, since sleep learns from private memories too."""
        if not self.runtime.settings.training.ranking or self.audience.withheld_in(self.memory):
            return None
        return tuning_of(self.memory, self.runtime.embedder.name)

    def _stands(self, record: Record) -> bool:
        """Whether the user has neither taken the record back nor called it wrong."""
        facts = self.memory.facts_of(record) if isinstance(record, Message) else of_kind([record], Fact)
        return (isinstance(record, Fact) or self.memory.is_live(record)) and all(map(self.memory.once_held, facts))

    def _still_counts(self, record: Record, query: Query) -> bool:
        if isinstance(record, Fact) and record.status == "past":
            return query.of_the_past and self.memory.once_held(record)
        return _is_faded(record) or self.memory.is_live(record)

    def _reranked(self, query: Query, hits: list[Hit]) -> list[Hit]:
        if not (hits and self.weights["reranker"]):
            return hits
        passages = [one_line(searchable_text(hit.record, hit.passage)) for hit in hits]
        judged = []
        for hit, relevance in zip(hits, self.runtime.reranker.scores(query.text, passages).tolist(), strict=True):
            credit = hit.standing * self.weights["reranker"] * max(relevance - UNRELATED, 0) / (ANSWERS - UNRELATED)
            judged.append(replace(hit, why=hit.why | {"reranker": credit}, relevance=relevance))
        return sorted(judged, key=lambda hit: -hit.score)

    def _is_relevant(self, hit: Hit, query: Query) -> bool:
        """Whether a hit fits the query in its own right.

        Most signals only compare passages with each other, so something comes first even when nothing fits.
        """
        asks_for_a_period = query.request.intent == "overview" and (hit.why["time"] > 0 or not query.period)
        personal = query.request.intent == "personal"
        return (
            asks_for_a_period
            or self._is_on_topic(hit, query)
            or (hit.relevance or UNRELATED) >= LEAST_RELEVANCE
            or self.runtime.embedder.closeness(hit.similarity) >= LEAST_CLOSENESS
            or (hit.why["keywords"] > 0 and (personal or share_found(query.text, set(terms(hit.text))) >= LEAST_SHARED))
        )

    def _is_on_topic(self, hit: Hit, query: Query) -> bool:
        return query.request.intent == "personal" and hit.why["topic"] >= self.weights["topic"] / 2

    @staticmethod
    def _is_asked_for(hit: Hit) -> bool:
        return hit.relevance is not None and hit.relevance >= ANSWERS


def day_of(record: Record, text: str) -> date:
    """Returns the day on which the event in `text` began or, if no time is named, the day it was first told."""
    period = period_referred_to(record, text)
    return period.first if period else ((isinstance(record, Fact) and record.since) or record.at).date()


def _is_faded(record: Record) -> bool:
    return isinstance(record, Fact) and record.status == "faded"

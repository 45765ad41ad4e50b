"""Chooses the memories for an account of a period, as in "sum up my week". Such a request has no word to search for."""

from collections.abc import Iterable, Sequence
from datetime import date

from assistant.answers.excerpts import Excerpt
from assistant.language.clause import TELLING
from assistant.language.cues import key_terms
from assistant.language.sentences import PASSAGE_CHARACTERS
from assistant.language.times.periods import Period
from assistant.memory.extraction import awaits_sleep
from assistant.memory.store import Memory
from assistant.recall.query import Query
from assistant.recall.search import day_of
from storage.records import Fact, Message, Record

MOST_EXCERPTS, UNSLEPT_MESSAGES = 8, 100


def is_of_all_of_it(query: Query, found: Iterable[Excerpt]) -> bool:
    """Whether an account is wanted of a whole period, and not of a subject that the user has spoken of."""
    subject = query.terms - {"day", "week", "month", "year"}
    told = (each for each in found if isinstance(each.record, Fact) or _only_tells(each.record))
    is_bounded = bool(query.period and query.period.first > date.min)
    return (
        query.request.intent == "overview" and is_bounded and not any(key_terms(each.words) & subject for each in told)
    )


def told_of(period: Period, memory: Memory) -> list[Fact | Message]:
    """Lists what the user told of the period: events first, then changes, then the rest, each newest first."""
    facts = [fact for fact in memory.live(Fact) if not (fact.speaker or fact.hearsay_of)]
    latest = (said for said in memory.latest(UNSLEPT_MESSAGES) if said.acts and _only_tells(said))
    unslept = [said for said in latest if not said.pasted and awaits_sleep(memory, said)]
    told: list[Fact | Message] = [*reversed(facts), *unslept]
    return sorted((each for each in told if period.first <= day_of(each, each.text) <= period.last), key=_rank)


def excerpts_of(told: Sequence[Fact | Message]) -> list[Excerpt]:
    return [Excerpt(each, each.text[:PASSAGE_CHARACTERS], {"time": 1.0}) for each in told[:MOST_EXCERPTS]]


def without_requests(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """Drops the requests that tell nothing. One for an account would be the best match for the next."""
    return [each for each in excerpts if not _only_asks(each.record)]


def _only_tells(record: Record) -> bool:
    return isinstance(record, Message) and record.role == "user" and TELLING.issuperset(record.acts)


def _only_asks(record: Record) -> bool:
    return (
        isinstance(record, Message) and bool(record.acts) and {"overview", "schedule", "errand"}.issuperset(record.acts)
    )


def _rank(told: Fact | Message) -> int:
    if isinstance(told, Message) or told.form == "event":
        return 0
    return 1 if told.stance in ("began", "ended") else 2

"""Chooses the memories for an account, as in "sum up my week". Such a request has no word to search for."""

from collections.abc import Iterable, Sequence
from datetime import date

from assistant.answers.excerpts import Excerpt
from assistant.base.clock import spell_day
from assistant.language.attributes import NEVER_FADING, TOPICS
from assistant.language.clause import TELLING
from assistant.language.cues import key_terms, names
from assistant.language.lemmas import in_base_forms
from assistant.language.numbers import numbers
from assistant.language.reader import Reader
from assistant.language.sentences import PASSAGE_CHARACTERS, sentences
from assistant.language.slips import only_corrects
from assistant.language.statements import worth_of
from assistant.language.subjects import people_in
from assistant.language.terms import terms
from assistant.language.times.periods import Period
from assistant.memory.extraction import awaits_sleep
from assistant.memory.store import Memory
from assistant.recall.query import Query
from assistant.recall.search import day_of
from storage.records import Fact, Message, Record

MOST_OF_A_PERIOD, MOST_OF_A_LIFE, UNSLEPT_MESSAGES = 8, 12, 100
LEAST_FOR_A_TOPIC, LEAST_WORTH = 0.6, 0.7
LEAST_SHARE_TOLD = 0.7  # of the words of the model's account

Told = Fact | Message


def is_of_all_of_it(query: Query, found: Iterable[Excerpt]) -> bool:
    """Whether an overview is wanted, and not of a subject that the user has spoken of in those words."""
    subject = query.terms - {"day", "week", "month", "year"}
    told = (each for each in found if isinstance(each.record, Fact) or _only_tells(each.record))
    return query.request.intent == "overview" and not any(key_terms(each.words) & subject for each in told)


def told_of_the_period(period: Period, memory: Memory, reader: Reader) -> list[Told]:
    """Lists what the user told of the period: events first, then changes, then the rest, each newest first."""
    within = (each for each in _told(memory, reader) if period.first <= day_of(each, each.text) <= period.last)
    return sorted(within, key=_rank) if period.first > date.min else []


def told_of_their_life(query: Query, memory: Memory, reader: Reader, card: Sequence[Fact]) -> list[Told]:
    """Lists what the user told of the area of life that is asked about or, if none is named, all of it."""
    told = _told(memory, reader)
    told.sort(key=lambda each: (each not in card, _attribute_of(each, reader) not in NEVER_FADING, -_rank(each)))
    if not reader.parser.read_as(query.text, "overview").loose_words:
        return told
    for attributes in TOPICS.values():
        if sum(query.request.attributes.get(name, 0) for name in attributes) >= LEAST_FOR_A_TOPIC:
            return [each for each in told if _is_about(each, attributes, reader)]
    return []


def excerpts_of(told: Sequence[Told], most: int) -> list[Excerpt]:
    return [Excerpt(each, each.text[:PASSAGE_CHARACTERS], {"time": 1.0}) for each in told[:most]]


def keeps_to(account: str, request: str, excerpts: Sequence[Excerpt]) -> bool:
    """Whether the model's account has no new name or number, and few words that the user did not say."""
    told = " ".join([request, *(f"{each.text} {spell_day(each.said_on)}" for each in excerpts)])
    known, words = set(terms(in_base_forms(told))), key_terms(in_base_forms(account))
    named = " ".join(name for sentence in sentences(account) for name in names(sentence))
    is_new = numbers(account) - numbers(told) or set(terms(named)) - set(terms(told))
    return bool(words) and not is_new and len(words & known) >= LEAST_SHARE_TOLD * len(words)


def without_requests(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """Drops the requests that tell nothing. One for an account would be the best match for the next."""
    return [each for each in excerpts if not _is_a_bare_request(each.record)]


def _told(memory: Memory, reader: Reader) -> list[Told]:
    facts = [fact for fact in memory.live(Fact) if not (fact.speaker or fact.hearsay_of)]
    latest = (said for said in memory.latest(UNSLEPT_MESSAGES) if said.acts and _only_tells(said))
    unslept = (said for said in latest if not said.pasted and awaits_sleep(memory, said))
    return [*reversed(facts), *(said for said in unslept if _is_news(said.text[:PASSAGE_CHARACTERS], reader))]


def _is_news(text: str, reader: Reader) -> bool:
    return worth_of(text, reader) >= LEAST_WORTH and not only_corrects(text, text)


def _is_about(told: Told, attributes: Sequence[str], reader: Reader) -> bool:
    has_people = people_in(told.text[:PASSAGE_CHARACTERS]) or (isinstance(told, Fact) and told.relation)
    return bool(has_people and attributes == TOPICS["people"]) or _attribute_of(told, reader) in attributes


def _attribute_of(told: Told, reader: Reader) -> str:
    return told.attribute if isinstance(told, Fact) else reader.read(told.text[:PASSAGE_CHARACTERS]).attribute


def _only_tells(record: Record) -> bool:
    return isinstance(record, Message) and record.role == "user" and TELLING.issuperset(record.acts)


def _is_a_bare_request(record: Record) -> bool:
    return (
        isinstance(record, Message) and bool(record.acts) and {"overview", "schedule", "errand"}.issuperset(record.acts)
    )


def _rank(told: Told) -> int:
    if isinstance(told, Message) or told.form == "event":
        return 0
    return 1 if told.stance in ("began", "ended") else 2

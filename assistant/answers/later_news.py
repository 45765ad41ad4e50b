"""Finds a later message that may have changed an answer, where no fact was seen to replace another.

Hurried news often leaves out its subject: "gethin rang, hes coming the 7th now" has no word of the engineer.
"""

import re
from collections.abc import Iterable, Sequence

from assistant.answers.excerpts import Excerpt
from assistant.language.cues import CHANGE, key_terms
from assistant.language.lemmas import is_a_word
from assistant.language.numbers import numbers
from assistant.language.questions import form_of, is_question
from assistant.language.reader import Reader
from assistant.language.slips import may_correct
from assistant.language.tense import asks_for_the_earlier
from assistant.language.terms import terms
from assistant.language.times.dates import days_named, moves_a_day, without_dates
from assistant.recall.query import Query
from storage.records import Message

MESSAGES_LOOKED_AT, LONGEST_NEWS = 200, 200
LEAST_SHARE = 0.5  # of what the question asks for
LEAST_CONFIDENCE = 0.0  # on the finder's scale


def changing(
    query: Query, excerpts: Sequence[Excerpt], told: str, messages: Iterable[Message], reader: Reader
) -> Excerpt | None:
    """Returns the latest of `messages` that may change the first excerpt, which comes from the words `told`."""
    best = excerpts[0]
    if best.speaker or best.until or query.order or query.period or asks_for_the_earlier(query.text):
        return None
    later = (said for said in messages if said.at > best.record.at and _tells_of_a_change(said))
    fitting = [said for said in later if _is_on_the_matter(said, query, told)]
    answering = (said for said in fitting if _answers(said, query, excerpts, reader))
    latest = max(answering, key=lambda said: said.at, default=None)
    return Excerpt(latest, latest.text) if latest else None


def is_heeded(news: Excerpt, reply: str, question: str, old: Excerpt) -> bool:
    """Whether the reply has a figure that only the news has or, if none is wanted, such a word."""
    found = numbers if form_of(question) == "date" or numbers(old.answer) else key_terms
    return not (found(news.text) - found(f"{old.text} {question}")).isdisjoint(found(reply))


def _tells_of_a_change(said: Message) -> bool:
    is_a_remark = said.role == "user" and not (said.speaker or said.pasted) and len(said.text) <= LONGEST_NEWS
    has_a_cue = is_a_remark and (CHANGE.search(said.text) or may_correct(said.text) or moves_a_day(said.text))
    return bool(has_a_cue) and not (said.origin.is_hearsay or is_question(said.text))


def _is_on_the_matter(said: Message, query: Query, told: str) -> bool:
    """Whether it shares with the earlier words one of the question's, or a name."""
    words = without_dates(said.text)
    shared = key_terms(words) & key_terms(without_dates(told))
    named = {term for word in words.split() if word.isalpha() and not is_a_word(word) for term in terms(word)}
    return not shared.isdisjoint(query.terms | named)


def _answers(said: Message, query: Query, excerpts: Sequence[Excerpt], reader: Reader) -> bool:
    best = excerpts[0]
    if form_of(query.text) == "date":
        # Elsewhere a bare "the 7th" may be a place in a row, but this message tells of a change to a day.
        days = days_named(re.sub(r"\bthe (?=\d)", "on the ", said.text), said.at.date())
        return any(day >= query.today for day in set(days) - set(days_named(best.words, best.said_on)))
    if old := numbers(without_dates(best.answer)):
        return bool(numbers(without_dates(said.text)) - old) and not key_terms(said.text).isdisjoint(query.terms)
    is_of_the_kind = query.request.share_of(reader.read(said.text).attribute) >= LEAST_SHARE
    return is_of_the_kind or any(each.record.id == said.id and each.confidence >= LEAST_CONFIDENCE for each in excerpts)

"""Narrows the results of a search to the few excerpts that a question needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.answers.excerpts import Excerpt
from assistant.answers.fit import LEAST_TOPIC_SHARE
from assistant.answers.quick_facts import QuickFacts
from assistant.language.cues import ADDITION, closest, key_terms
from assistant.language.moods import asks, asks_about_a_text
from assistant.language.numbers import numbers
from assistant.language.questions import asking_which, form_of
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.subjects import people_in, relations_in
from assistant.language.tense import asks_for_the_earlier
from assistant.language.times.dates import without_dates
from assistant.language.voice import FIRST_PERSON, in_third_person
from assistant.recall.query import Query
from models.finder import Finder
from storage.records import Message, Note

READ_BY_THE_FINDER = 8
# What a point of the finder's confidence is worth on recall's scale, and the range in which confidence means anything.
CONFIDENCE_WEIGHT, DOUBTFUL, CERTAIN = 0.04, -12.0, 10.0
LIKELY = -1.0
CLOSE_TOPIC, MOST_QUOTED = 0.5, 2
PAST_WHEN_ASKED_FOR = 0.8
TRIMMED_ABOVE = 200
# How far an excerpt may fall short of the best excerpt: in promise, or on the finder's scale.
BEHIND_A_RIVAL, BEHIND_IN_A_LIST, LESS_SURE = 0.3, 0.9, 4.0


def of_the_users_life(
    excerpts: Iterable[Excerpt], query: Query, quick_facts: Callable[[Message], QuickFacts], reader: Reader
) -> Iterator[Excerpt]:
    """Yields the excerpts that can serve as evidence, without any that only ask.

    For a question about the user, only what the user said of themselves is evidence.
    """
    about_the_user = FIRST_PERSON.search(query.text) and not asks_about_a_text(query.text, reader)
    for excerpt in excerpts:
        match excerpt.record:
            case Message(role="assistant") if about_the_user:
                continue
            case Message(speaker=None) as said if about_the_user and not (said.pasted and relations_in(query.text)):
                excerpt = replace(excerpt, words=quick_facts(said).without_others_lives(excerpt.words))
            case Note() as section if about_the_user:
                excerpt = replace(excerpt, words=quick_facts(section.as_message()).without_others_lives(excerpt.words))
        if excerpt.speaker or any(people_in(part) or not asks(part, reader) for part in sentences(excerpt.words)):
            yield excerpt


def distinct(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    kept: list[Excerpt] = []
    for excerpt in excerpts:
        if not any(excerpt.repeats(earlier) for earlier in kept):
            kept.append(excerpt)
    return kept


def answering_first(excerpts: Sequence[Excerpt], query: Query, finder: Finder) -> list[Excerpt]:
    """Returns the excerpts that may answer, the most promising first.

    The finder looks for the answer in each excerpt, and a long excerpt is cut down to what surrounds the answer.
    """
    excerpts = excerpts[:READ_BY_THE_FINDER]
    passages = [
        in_third_person(excerpt.text, excerpt.speaker) if excerpt.speaker else excerpt.text for excerpt in excerpts
    ]
    counted = any(numbers(without_dates(excerpt.words)) for excerpt in excerpts[:2])
    findings = finder.find(query.text if counted else asking_which(query.text), passages)
    read = [
        _trimmed(replace(excerpt, finding=finding), query) for excerpt, finding in zip(excerpts, findings, strict=True)
    ]
    return sorted(
        (excerpt for excerpt in read if _may_answer(excerpt, query)), key=lambda excerpt: -_promise(excerpt, query)
    )


def worth_reading(excerpts: Sequence[Excerpt], query: Query) -> list[Excerpt]:
    """Returns the excerpts for the model to read: the best, and its rivals or the further items of a list.

    The rest are dropped, since each excerpt takes about a second to read on two cores.
    """
    adds_to_another = any(ADDITION.search(excerpt.words) for excerpt in excerpts if not excerpt.speaker)
    several = form_of(query.text) in ("list", "count") or query.order or adds_to_another

    def is_near_the_best(excerpt: Excerpt) -> bool:
        behind = _promise(excerpts[0], query) - _promise(excerpt, query)
        if several:
            return behind < BEHIND_IN_A_LIST or excerpt.confidence >= LIKELY or excerpt.is_related
        return behind < BEHIND_A_RIVAL or excerpt.confidence >= max(excerpts[0].confidence - LESS_SURE, LIKELY)

    return list(filter(is_near_the_best, excerpts))


def worth_quoting(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Returns the excerpts to quote when the model could make no answer of them, since the user may be able to."""
    quoted: list[Excerpt] = []
    for excerpt in excerpts:
        close = excerpt.is_related or (excerpt.topic >= CLOSE_TOPIC and excerpt.confidence > DOUBTFUL / 2)
        if close and not excerpt.until and all(excerpt.messages.isdisjoint(other.messages) for other in quoted):
            quoted.append(excerpt)
    return quoted[:MOST_QUOTED]


def _may_answer(excerpt: Excerpt, query: Query) -> bool:
    return bool(
        excerpt.speaker
        or excerpt.topic >= LEAST_TOPIC_SHARE
        or excerpt.confidence >= LIKELY
        or excerpt.is_related
        or excerpt.why.get("time")
        or key_terms(excerpt.words) & query.terms
    )


def _promise(excerpt: Excerpt, query: Query) -> float:
    found = excerpt.score + CONFIDENCE_WEIGHT * min(max(excerpt.confidence, DOUBTFUL), CERTAIN)
    return found + PAST_WHEN_ASKED_FOR * bool(excerpt.until and asks_for_the_earlier(query.text))


def _trimmed(excerpt: Excerpt, query: Query) -> Excerpt:
    """Cuts a long excerpt to the sentence with the answer, the sentence before, and the closest to the query."""
    parts = sentences(excerpt.words)
    if len(excerpt.words) <= TRIMMED_ABOVE or not excerpt.finding:
        return excerpt
    answering = parts.index(closest(excerpt.finding.text, parts))
    kept = {answering, max(answering - 1, 0), parts.index(closest(query.text, parts))}
    return replace(excerpt, words=" ".join(parts[index] for index in sorted(kept)))

"""Narrows the results of a search to the few excerpts that a question needs."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.answers.excerpts import Excerpt
from assistant.answers.fit import LEAST_TOPIC_SHARE
from assistant.answers.hints import LEAST_FOR_A_FURTHER_ANSWER, days_ahead
from assistant.answers.quick_facts import QuickFacts
from assistant.language.cues import ADDITION, closest, key_terms
from assistant.language.moods import asks, asks_about_a_text, only_asks, opening_statement
from assistant.language.numbers import numbers
from assistant.language.questions import asking_which, form_of, may_answer, offers_a_choice
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.subjects import people_in, relations_in
from assistant.language.tense import asks_for_the_earlier
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates
from assistant.language.voice import FIRST_PERSON, in_third_person
from assistant.recall.query import Query
from models.finder import Finder
from storage.records import Fact, Message, Note

READ_BY_THE_FINDER = 8
# What a point of the finder's confidence is worth on recall's scale, and the range in which confidence means anything.
CONFIDENCE_WEIGHT, DOUBTFUL, CERTAIN = 0.04, -12.0, 10.0
POSSIBLE_ANSWER, POSSIBLE_FIGURE = -1.0, -3.0
CLOSE_TOPIC, MOST_QUOTED = 0.5, 2
PAST_WHEN_ASKED_FOR, FOR_A_DAY_AHEAD, RECENT_DAYS = 0.8, 0.2, 10
LESS_SURE_OF_A_FIGURE, LESS_RELEVANT = 8.0, 4.0
TRIMMED_ABOVE = 200
AS_SURE = 1.0
# How far an excerpt may fall short of the best excerpt: in promise, or on the finder's scale.
BEHIND_A_RIVAL, BEHIND_IN_A_CHAT, BEHIND_IN_A_LIST, LESS_SURE = 0.3, 0.5, 0.9, 4.0


def of_the_users_life(
    excerpts: Iterable[Excerpt], query: Query, quick_facts: Callable[[Message], QuickFacts], reader: Reader
) -> Iterator[Excerpt]:
    """Yields the excerpts that can serve as evidence, without any that only ask.

    For a question about the user, only what the user said of themselves is evidence.
    """
    about_the_user = is_about_the_user(query, reader)
    if not (query.of_a_reply or asks_about_a_text(query.text, reader)):  # a reply may have been invented
        excerpts = [each for each in excerpts if each.speaker or getattr(each.record, "role", None) != "assistant"]
        excerpts = [each for each in excerpts if not only_asks(each.record)]
    for excerpt in filter(
        None, (in_own_voice(each, query, quick_facts) if about_the_user else each for each in excerpts)
    ):
        if excerpt.speaker or any(people_in(part) or not asks(part, reader) for part in _parts_of(excerpt.words)):
            yield excerpt


def is_about_the_user(query: Query, reader: Reader) -> bool:
    return bool(FIRST_PERSON.search(query.text)) and not (query.of_a_reply or asks_about_a_text(query.text, reader))


def in_own_voice(excerpt: Excerpt, query: Query, quick_facts: Callable[[Message], QuickFacts]) -> Excerpt | None:
    """Returns the excerpt without the parts where "I" is not the user, or None for the assistant's words."""
    match excerpt.record:
        case Message(role="assistant"):
            return None
        case Message(speaker=None) as said if not (said.pasted and relations_in(query.text)):
            return replace(excerpt, words=quick_facts(said).without_others_lives(excerpt.words))
        case Note() as section:
            return replace(excerpt, words=quick_facts(section.as_message()).without_others_lives(excerpt.words))
    return excerpt


def _parts_of(words: str) -> list[str]:
    """People tell and ask in one breath: "got new tyres, what pressure do they need?"."""
    return [part for sentence in sentences(words) for part in (sentence, *opening_statement(sentence))]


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
    speakers = {excerpt.speaker for excerpt in excerpts}
    findings = [
        each if _is_an_answer(each.text, query, speakers) else each._replace(confidence=DOUBTFUL) for each in findings
    ]
    findings = [
        each._replace(text=with_its_adjectives(each.text, passage, query.terms))
        for each, passage in zip(findings, passages, strict=True)
    ]
    read = [
        _trimmed(replace(excerpt, finding=finding), query) for excerpt, finding in zip(excerpts, findings, strict=True)
    ]
    return _own_words_first(
        sorted((each for each in read if _may_answer(each, query)), key=lambda each: -_promise(each, query))
    )


def _own_words_first(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Puts a message in the place of its fact, if it answers about as surely with words that the fact has dropped."""

    def fuller(fact: Excerpt) -> Excerpt:
        sources = fact.record.sources[:1] if isinstance(fact.record, Fact) and not fact.until else ()
        for said in (each for each in excerpts if each.record.id in sources):
            is_as_sure = said.confidence >= max(fact.confidence - AS_SURE, POSSIBLE_ANSWER)
            if is_as_sure and not set(terms(said.answer)) <= set(terms(fact.text)):
                return replace(said, why=max(said, fact, key=lambda each: each.score).why)
        return fact

    first: dict[tuple[str, str], Excerpt] = {}
    for excerpt in map(fuller, excerpts):
        first.setdefault((excerpt.record.id, excerpt.words), excerpt)
    return list(first.values())


def without_older_figures(excerpts: Sequence[Excerpt], query: Query) -> list[Excerpt]:
    """Where several excerpts answer a question about the present with a figure, only the latest figure holds."""
    lead = next((each for each in excerpts if each.confidence >= POSSIBLE_ANSWER), None)
    least = max(lead.confidence - LESS_SURE_OF_A_FIGURE, POSSIBLE_FIGURE) if lead else POSSIBLE_ANSWER
    figures = [each for each in excerpts if each.finding and each.confidence >= least and numbers(each.finding.text)]
    if query.of_the_past or query.period or lead not in figures[:1] or any(each.speaker for each in figures):
        return list(excerpts)
    rivals = [each for each in figures if (each.relevance or 0) >= (figures[0].relevance or 0) - LESS_RELEVANT]
    if not rivals or any(ADDITION.search(each.finding.text) for each in rivals if each.finding):
        return list(excerpts)
    latest = max(rivals, key=lambda each: each.record.at)
    return [
        latest,
        *(
            each
            for each in excerpts
            if each is not latest and not (each in rivals and each.record.at < latest.record.at)
        ),
    ]


def worth_reading(excerpts: Sequence[Excerpt], query: Query) -> list[Excerpt]:
    """Returns the excerpts for the model to read: the best, and its rivals or the further items of a list.

    The rest are dropped, since each excerpt takes about a second to read on two cores.
    """
    adds_to_another = any(ADDITION.search(excerpt.words) for excerpt in excerpts if not excerpt.speaker)
    several = form_of(query.text) in ("list", "count") or query.order or adds_to_another

    def is_near_the_best(excerpt: Excerpt) -> bool:
        behind = _promise(excerpts[0], query) - _promise(excerpt, query)
        if form_of(query.text) == "yes or no" and _is_later_news(excerpt, excerpts[0], query):
            return True
        if several:
            return behind < BEHIND_IN_A_LIST or excerpt.confidence >= POSSIBLE_ANSWER or excerpt.is_related
        if excerpt.speaker and excerpt.confidence >= LEAST_FOR_A_FURTHER_ANSWER and behind < BEHIND_IN_A_CHAT:
            return True
        return behind < BEHIND_A_RIVAL or excerpt.confidence >= max(excerpts[0].confidence - LESS_SURE, POSSIBLE_ANSWER)

    return list(filter(is_near_the_best, excerpts))


def _is_later_news(excerpt: Excerpt, best: Excerpt, query: Query) -> bool:
    """Whether a thing is still so may hang on a later remark that has few of the question's words."""
    shared = key_terms(excerpt.words) & key_terms(best.words) & query.terms
    return bool(shared) and not excerpt.speaker and excerpt.record.at > best.record.at


def worth_quoting(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Returns the excerpts to quote when the model could make no answer of them, since the user may be able to."""
    quoted: list[Excerpt] = []
    for excerpt in excerpts:
        close = excerpt.is_related or (excerpt.topic >= CLOSE_TOPIC and excerpt.confidence > DOUBTFUL / 2)
        if close and not excerpt.until and all(excerpt.messages.isdisjoint(other.messages) for other in quoted):
            quoted.append(excerpt)
    return quoted[:MOST_QUOTED]


def with_its_adjectives(found: str, passage: str, asked: Collection[str]) -> str:
    """The finder points at the bare noun, as at "blue" in "a dusky shade of blue"."""
    is_a_plain_word = found.islower() and passage.count(found) == 1
    phrase = (
        re.search(rf"\ban? ((?:[a-z-]+ ){{1,2}}(?:of )?){re.escape(found)}\b", passage) if is_a_plain_word else None
    )
    words = phrase[1].removesuffix("of ").split() if phrase and not numbers(found) else []
    is_a_description = all(terms(word) and set(terms(word)).isdisjoint(asked) for word in words)
    return phrase[0] if phrase and words and is_a_description else found


def _is_an_answer(words: str, query: Query, speakers: Collection[str | None]) -> bool:
    """In a chat between people, the finder is apt to point at the name with which one of them greets the other."""
    is_a_greeting = (
        words.strip(".,!") in speakers and words.strip(".,!") in query.text and not offers_a_choice(query.text)
    )
    return may_answer(query.text, words) and not is_a_greeting


def _may_answer(excerpt: Excerpt, query: Query) -> bool:
    return bool(
        excerpt.speaker
        or excerpt.topic >= LEAST_TOPIC_SHARE
        or excerpt.confidence >= POSSIBLE_ANSWER
        or excerpt.is_related
        or excerpt.why.get("time")
        or key_terms(excerpt.words) & query.terms
    )


def _promise(excerpt: Excerpt, query: Query) -> float:
    found = excerpt.score + CONFIDENCE_WEIGHT * min(max(excerpt.confidence, DOUBTFUL), CERTAIN)
    if days_ahead(excerpt, query):  # of two plans for a day to come, the later told is likelier to stand
        found += FOR_A_DAY_AHEAD * (2 - min((query.today - excerpt.said_on).days / RECENT_DAYS, 1))
    return found + PAST_WHEN_ASKED_FOR * bool(excerpt.until and asks_for_the_earlier(query.text))


def _trimmed(excerpt: Excerpt, query: Query) -> Excerpt:
    """Cuts a long excerpt to the sentence with the answer, the sentence before, and the closest to the query."""
    parts = sentences(excerpt.words)
    if len(excerpt.words) <= TRIMMED_ABOVE or not excerpt.finding:
        return excerpt
    answering = parts.index(closest(excerpt.finding.text, parts))
    kept = {answering, max(answering - 1, 0), parts.index(closest(query.text, parts))}
    return replace(excerpt, words=" ".join(parts[index] for index in sorted(kept)))

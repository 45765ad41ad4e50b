"""Judges how well an excerpt about the user's life fits a question: whether it has the right topic, time and person."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.answers.excerpts import Excerpt
from assistant.answers.people_asked import PeopleAsked
from assistant.answers.quick_facts import QuickFacts
from assistant.inference.runtime import Runtime
from assistant.language.attributes import HAPPENINGS, OTHER
from assistant.language.cues import key_terms
from assistant.language.questions import form_of
from assistant.language.sentences import PASSAGE_CHARACTERS
from assistant.recall.query import Query
from assistant.recall.search import UNRELATED
from storage.records import Fact, Message, Note, Place

LEAST_TOPIC_SHARE = 0.15
# Recall's own score counts for less, since it may have been earned by words that are no longer in the excerpt.
RECALL_WEIGHT, TOPIC_WEIGHT, RELEVANCE_WEIGHT = 0.4, 1.0, 0.06


def on_the_topic(unslept: Iterable[QuickFacts], query: Query) -> Iterator[Excerpt]:
    """Yields excerpts of the messages that sleep has not read and that state the attribute asked for.

    Recall knows the attributes of facts alone, so it cannot see that "We moved to Cork" names a home.
    """
    for quick_facts in unslept:
        if _topic((statement.fact for statement in quick_facts.statements), query) >= LEAST_TOPIC_SHARE:
            yield Excerpt(quick_facts.message, quick_facts.message.text[:PASSAGE_CHARACTERS])


def judged_again(
    excerpts: Sequence[Excerpt], query: Query, quick_facts: Callable[[Message], QuickFacts], runtime: Runtime
) -> list[Excerpt]:
    """Returns the excerpts that fit, scored again, the best first. What others said in a chat keeps recall's score."""
    own = [excerpt for excerpt in excerpts if not excerpt.speaker and not _is_too_late(excerpt, query)]
    people, fitting = PeopleAsked.of(query, own), []
    matter = matter_named(query, own)
    for excerpt in own:
        facts = _facts_in(excerpt, quick_facts)
        meant = [fact for fact in facts if people.includes(fact, excerpt.words, runtime.verifier)]
        if meant or not facts:
            if matter and matter.isdisjoint(key_terms(excerpt.words)):
                meant = [fact for fact in meant if fact.attribute not in HAPPENINGS]
            fitting.append(replace(excerpt.reworded(people.introduced(excerpt.words)), topic=_topic(meant, query)))
    relevances = runtime.reranker.scores(query.text, [excerpt.words for excerpt in fitting]).tolist() if fitting else []
    judged = [*map(_weighed, fitting, relevances), *(excerpt for excerpt in excerpts if excerpt.speaker)]
    return sorted(judged, key=lambda excerpt: -excerpt.score)


def matter_named(query: Query, excerpts: Sequence[Excerpt]) -> set[str]:
    """Returns the words by which excerpts name the one thing that is asked about.

    All appointments share a topic, so where one has the question's own words, the others are on other matters.
    """
    if query.order or query.period or form_of(query.text) in ("list", "count"):
        return set()
    return {term for excerpt in excerpts for term in key_terms(excerpt.words)} & query.terms


def _is_too_late(excerpt: Excerpt, query: Query) -> bool:
    """Whether the excerpt was said after the time that is asked about, and does not refer back to that time."""
    return bool(
        query.period and not query.anchor and excerpt.said_on > query.period.last and not excerpt.why.get("time")
    )


def _topic(facts: Iterable[Fact], query: Query) -> float:
    stated = (fact.attribute for fact in facts if fact.stance != "wish" and fact.attribute != OTHER)
    return max(map(query.request.share_of, stated), default=0)


def _weighed(excerpt: Excerpt, relevance: float) -> Excerpt:
    why = {name: share if name == "time" else RECALL_WEIGHT * share for name, share in excerpt.why.items()}
    why |= {"topic": TOPIC_WEIGHT * excerpt.topic, "reranker": RELEVANCE_WEIGHT * max(relevance - UNRELATED, 0)}
    return replace(excerpt, why=why, relevance=relevance)


def _facts_in(excerpt: Excerpt, quick_facts: Callable[[Message], QuickFacts]) -> list[Fact]:
    match excerpt.record:
        case Fact():
            return [excerpt.record]
        case Message(role="user", pasted=()):
            return [statement.fact for statement in quick_facts(excerpt.record).statements_in(excerpt.words)]
        case Note(place=Place(own=True)):
            return [
                statement.fact for statement in quick_facts(excerpt.record.as_message()).statements_in(excerpt.words)
            ]
    return []

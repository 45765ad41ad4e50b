"""How well a note about the user's life fits a question: whether it has the right topic, time and person."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.answers.excerpts import Note
from assistant.answers.people_asked import Cast
from assistant.answers.quick_facts import Glance
from assistant.language.attributes import OTHER
from assistant.language.sentences import PASSAGE_CHARACTERS
from assistant.recall.query import Query
from assistant.recall.search import UNRELATED
from models.encoders import Reranker
from storage import records
from storage.records import Fact, Message, Place

LEAST_TOPIC_SHARE = 0.15
# Recall's own score counts for less, since it may have been earned by words that are no longer in the note.
RECALL_WEIGHT, TOPIC_WEIGHT, RELEVANCE_WEIGHT = 0.4, 1.0, 0.06


def on_the_topic(unslept: Iterable[Glance], query: Query) -> Iterator[Note]:
    """Recall knows the attributes of facts alone, so it cannot see that "We moved to Cork" names a home."""
    for glance in unslept:
        if _topic((statement.fact for statement in glance.statements), query) >= LEAST_TOPIC_SHARE:
            yield Note(glance.message, glance.message.text[:PASSAGE_CHARACTERS])


def judged_again(
    notes: Sequence[Note], query: Query, glance: Callable[[Message], Glance], reranker: Reranker
) -> list[Note]:
    """Those that fit, the best first. What others said in a chat stays as recall ranked it."""
    own = [note for note in notes if not note.speaker and not _is_too_late(note, query)]
    cast, fitting = Cast.of(query, own), []
    for note in own:
        facts = _facts_in(note, glance)
        meant = [fact for fact in facts if cast.includes(fact, note.words)]
        if meant or not facts:
            fitting.append(replace(note.reworded(cast.introduced(note.words)), topic=_topic(meant, query)))
    relevances = reranker.scores(query.text, [note.words for note in fitting]).tolist() if fitting else []
    judged = [*map(_weighed, fitting, relevances), *(note for note in notes if note.speaker)]
    return sorted(judged, key=lambda note: -note.score)


def _is_too_late(note: Note, query: Query) -> bool:
    """It was said after the time that is asked about, and does not refer back to it."""
    return bool(query.period and not query.anchor and note.said_on > query.period.last and not note.why.get("time"))


def _topic(facts: Iterable[Fact], query: Query) -> float:
    stated = (fact.attribute for fact in facts if fact.stance != "wish" and fact.attribute != OTHER)
    return max(map(query.request.share_of, stated), default=0)


def _weighed(note: Note, relevance: float) -> Note:
    why = {name: share if name == "time" else RECALL_WEIGHT * share for name, share in note.why.items()}
    why |= {"topic": TOPIC_WEIGHT * note.topic, "reranker": RELEVANCE_WEIGHT * max(relevance - UNRELATED, 0)}
    return replace(note, why=why, relevance=relevance)


def _facts_in(note: Note, glance: Callable[[Message], Glance]) -> list[Fact]:
    match note.record:
        case Fact():
            return [note.record]
        case Message(role="user", pasted=()):
            return [statement.fact for statement in glance(note.record).statements_in(note.words)]
        case records.Note(place=Place(own=True)):
            return [statement.fact for statement in glance(note.record.as_message()).statements_in(note.words)]
    return []

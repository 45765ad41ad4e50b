"""Chooses what the model is told about the user, within a budget of tokens."""

from collections.abc import Callable, Collection

from assistant.chat import prompt
from assistant.events import Recollection
from assistant.language.attributes import is_preference
from assistant.language.terms import share_found, terms
from assistant.language.text import one_line
from assistant.memory import Memory
from storage.records import Fact, Message, Record, Span, Summary

CANDIDATES, MOST_MEMORIES = 20, 5
LEAST_SCORE = 0.33
# A fact and its message, say, tell the same thing twice.
REDUNDANT = 0.85
QUERY_CHARACTERS = 1000


def choose_memories(
    memory: Memory, message: Message, in_view: Collection[str], count: Callable[[str], int], room: int
) -> list[Recollection]:
    """`in_view` are the messages that the prompt holds anyway."""

    # A preference is in the profile already, or has been withdrawn.
    preferences = {fact.text for fact in memory.all(Fact) if is_preference(fact.attribute)}

    def adds_something(record: Record) -> bool:
        basis = [record.id] if isinstance(record, Message) else record.sources
        return any(id_ not in in_view for id_ in basis) and record.text.strip() not in preferences

    chosen: list[Recollection] = []
    for hit in memory.search(_query(message), CANDIDATES, adds_something):
        if hit.score < LEAST_SCORE or len(chosen) == MOST_MEMORIES:
            break
        candidate = recollection(memory, hit.record, hit.passage)
        cost = count(prompt.memory_line(candidate))
        if cost <= room and not any(_repeats(candidate, earlier) for earlier in chosen):
            chosen.append(candidate)
            room -= cost
    return chosen


def recollection(memory: Memory, record: Record, passage: Span | None = None) -> Recollection:
    sources = () if isinstance(record, Message) else record.sources
    excerpt = record.text[slice(*passage)] if passage else record.text
    return Recollection(record, one_line(excerpt), tuple(filter(None, map(memory.get, sources))))


def _repeats(candidate: Recollection, earlier: Recollection) -> bool:
    """Equal words count only if they go back to one message: said twice, they may be a second occasion."""
    if isinstance(candidate.record, Summary) and isinstance(earlier.record, Summary):
        return True  # one is enough: the tree repeats itself
    ours, theirs = ({record.id for record in memory.evidence or [memory.record]} for memory in (candidate, earlier))
    if isinstance(candidate.record, Summary):
        return bool(ours & theirs)
    return bool(ours & theirs) and share_found(candidate.excerpt, set(terms(earlier.excerpt))) >= REDUNDANT


def _query(message: Message) -> str:
    """The user's own words lead, so that a long paste cannot push them out."""
    material = (message.text[start:end] for start, end in message.pasted)
    return "\n".join([message.own_words, *material])[:QUERY_CHARACTERS]

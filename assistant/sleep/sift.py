"""Looks over messages with the small heads, so that the model reads only those that tell something, the best first."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from assistant.language.cues import key_terms
from assistant.language.moods import only_asks
from assistant.language.numbers import numbers
from assistant.language.reader import Reader
from assistant.language.statements import MOST_ASKING, Said, own_sentences, sort_out
from assistant.language.subjects import people_in
from assistant.memory.conversations import by_conversation
from assistant.memory.extraction import Bookmark, bookmark_of, marked
from assistant.memory.facts import REMEMBERED
from assistant.memory.store import Memory
from assistant.sleep.background import question_answered_by
from assistant.sleep.task import SleepContext, Task
from storage.records import Message, Note, Record, digest

MESSAGES_AT_ONCE = 20
# The rest of a longer message is left to the step that reads it.
SENTENCES_LOOKED_AT = 24
TURNS_BEFORE = 2
WORTH_OF_AN_EVENT = 0.7


class Telling(NamedTuple):
    """A message of the user's, or a section of their own notes, with the turns that lead up to it."""

    source: Message | Note
    before: Sequence[Message]
    bookmark: Bookmark

    @property
    def message(self) -> Message:
        return self.source.as_message() if isinstance(self.source, Note) else self.source


def unread(memory: Memory) -> Iterator[Telling]:
    """Yields all that sleep has yet to learn from."""
    conversations = by_conversation(memory)
    conversations.pop(REMEMBERED, None)
    for messages in conversations.values():
        for place, message in enumerate(messages):
            if message.role == "user" and (bookmark := bookmark_of(memory, message)):
                yield Telling(message, messages[max(place - TURNS_BEFORE, 0) : place], bookmark)
    for note in memory.live(Note):
        if note.place and note.place.own and (bookmark := bookmark_of(memory, note)):
            yield Telling(note, (), bookmark)


def pending(context: SleepContext) -> list[Task]:
    waiting = [telling for telling in unread(context.memory) if telling.bookmark.worth is None]
    waiting.sort(key=lambda telling: (not telling.bookmark.is_repeat, telling.source.at), reverse=True)
    batches = (waiting[start : start + MESSAGES_AT_ONCE] for start in range(0, len(waiting), MESSAGES_AT_ONCE))
    return [
        Task(f"sift {digest(each.source.id for each in batch)}", [batch[0].source], partial(_sift, context, batch))
        for batch in batches
    ]


def sorted_out(telling: Telling, sentences: Sequence[str], reader: Reader) -> Said:
    """Sorts some sentences of a message. A few words that answer the assistant's question count as a statement."""
    said = sort_out(sentences, reader, telling.message.acts)
    words = " ".join(said.unframed)
    if not (said.statements or said.preferences) and telling.before and question_answered_by(words, telling.before[-1]):
        tells = (key_terms(words) or numbers(words)) and reader.tellings(words)["asking"] < MOST_ASKING
        said.statements += said.unframed if tells and not words.endswith("?") else []
    return said


def _sift(context: SleepContext, batch: Sequence[Telling]) -> None:
    marks: list[Record] = []
    for telling in batch:
        worth = _worth(telling, context.runtime.reader)
        needs_reading = worth > 0 or context.memory.facts_of(telling.source)
        marks.append(marked(telling.source, telling.bookmark._replace(worth=worth) if needs_reading else None))
    context.commit(marks, [telling.source for telling in batch])


def _worth(telling: Telling, reader: Reader) -> float:
    """Returns how useful a message's facts promise to be, from 0 if it tells nothing to 1."""
    if only_asks(telling.message) and not people_in(telling.message.text):
        return 0
    own = own_sentences(telling.message)
    said = sorted_out(telling, own[:SENTENCES_LOOKED_AT], reader)
    chances = map(reader.tellings, said.statements)
    worths = [max(each["lasting"] + WORTH_OF_AN_EVENT * each["event"], 0.1) for each in chances]
    may_tell_more = said.hearsay or (len(own) > SENTENCES_LOOKED_AT and not said.framed)
    return 1.0 if said.preferences else round(max(worths, default=0.1 if may_tell_more else 0), 1)

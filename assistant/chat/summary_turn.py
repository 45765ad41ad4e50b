"""Takes a turn that asks for the summary of a document, or of material too long to read at once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

from assistant.answers.documents import document_named
from assistant.chat.events import Answered, ChatEvent, Words
from assistant.chat.history import History
from assistant.chat.recollections import recollection
from assistant.chat.turn import ChatTurn, audience_of
from assistant.inference.runtime import Runtime
from assistant.memory.store import Memory
from assistant.reasoning.whole_text import PART_CHARACTERS, Section, summary_of
from models.errors import Cancelled
from storage.records import Note, Place

# An attachment names each of its sections on a line of its own.
_PLACE = re.compile(r"^\[[^\n,]{1,200}?(?:, ([^\n]{1,200}))?\]\n", re.MULTILINE)
MOST_CITED = 6


@dataclass(frozen=True)
class SummaryTurn:
    sections: Sequence[Section]
    notes: Sequence[Note] = ()

    def take(
        self, turn: ChatTurn, memory: Memory, runtime: Runtime, history: History, stop: Event
    ) -> Iterator[ChatEvent]:
        text, ids = "", tuple(note.id for note in self.notes)
        try:
            with suppress(Cancelled):
                for item in summary_of(self.sections, runtime, turn.reading.locale, stop):
                    text += item if isinstance(item, str) else ""
                    yield Words(item) if isinstance(item, str) else item
        finally:  # what was shown is kept, even if the caller stopped reading
            reply = turn.reply(text.strip(), sources=ids[:MOST_CITED], context=ids[MOST_CITED:])
            history.add_reply(reply, turn.question)
        yield Answered(reply, stop.is_set(), tuple(recollection(memory, note) for note in self.notes[:MOST_CITED]))


def summary_asked_for(turn: ChatTurn, memory: Memory, runtime: Runtime) -> SummaryTurn | None:
    own, material = turn.message.own_words.strip(), "\n\n".join(turn.message.pastes)
    if material:
        is_wanted = len(material) > PART_CHARACTERS and own and runtime.reader.wants_the_whole(own)
        return SummaryTurn(list(_sections_in(material))) if is_wanted else None
    audience = audience_of(turn.question, runtime.settings)
    notes = document_named(own, memory, audience, True) if turn.question.use_memory else []
    if not (notes and runtime.reader.wants_the_whole(own)):
        return None
    return SummaryTurn([Section(_spelt(note.place), note.text) for note in notes if note.place], notes)


def _sections_in(material: str) -> Iterator[Section]:
    opening, *rest = _PLACE.split(material)
    yield Section("", opening)
    yield from (Section(place or "", text) for place, text in zip(rest[::2], rest[1::2], strict=True))


def _spelt(place: Place) -> str:
    return str(place).removeprefix(place.file).lstrip(", ")

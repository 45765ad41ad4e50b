"""Keeps what is no longer true from the model, which cannot tell an old statement from a new one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from assistant.answers.glance import Glance
from assistant.answers.notes import Note
from assistant.language.cues import clauses, closest
from assistant.language.slips import JUST_SAID_SECONDS, may_correct, slip_corrected
from assistant.language.statements import own_sentences
from assistant.language.text import sentences
from assistant.memory import Memory
from assistant.recall.query import Query
from assistant.sleep.succession import Statement, succession
from models.encoders import Verifier
from storage.records import Fact, Message, Record, of_kind


class Update(NamedTuple):
    claim: str
    successor: Note | None
    once_held: bool = True  # unlike a slip


@dataclass(frozen=True)
class Updates:
    memory: Memory
    verifier: Verifier
    unslept: Sequence[Message]  # oldest first
    glance: Callable[[Message], Glance]

    def applied_to(self, note: Note, query: Query) -> Iterator[Note]:
        """What of `note` still holds, and what took the place of the rest. The past stays if it is asked for."""
        words = note.words
        for claim, successor, once_held in self.of(note.record):
            clause = closest(claim, [part for sentence in sentences(note.record.text) for part in clauses(sentence)])
            if isinstance(note.record, Message) and clause not in words:
                continue
            until = successor.record.at.date() if successor else None
            if once_held and query.period and until and query.period.last < until:
                continue
            if once_held and query.of_the_past:
                yield replace(note, words=claim, until=until or note.said_on)
            if successor:
                yield from self.applied_to(replace(successor, why=note.why, relevance=note.relevance), query)
            words = _without(clause, words) if isinstance(note.record, Message) else ""
        if words:
            yield replace(note, words=words)

    def of(self, record: Record) -> list[Update]:
        match record:
            case Fact(status="past"):
                return [self._made_in_sleep(record)]
            case Fact(speaker=None):
                return list(self._unslept([Statement(record, record.text)]))
            case Message():
                with self.memory.lock:
                    stated = of_kind(filter(None, map(self.memory.get, self.memory.index().facts_of(record.id))), Fact)
                glanced = self.glance(record).statements if record in self.unslept else []
                return [*(update for fact in stated for update in self.of(fact)), *self._unslept(glanced)]
        return []

    def _made_in_sleep(self, fact: Fact) -> Update:
        later = self.memory.get(fact.replaced_by)
        successor = Note(later, later.text) if later and later.at > fact.at else None
        return Update(fact.text, successor, self.memory.once_held(fact))

    def _unslept(self, statements: Sequence[Statement]) -> Iterator[Update]:
        for old in statements:
            later = (said for said in self.unslept if said.at > max(old.fact.at, old.fact.judged_at or old.fact.at))
            for message in later:
                if update := self._correction(old, message) or self._change(old, message):
                    yield update
                    break

    def _correction(self, old: Statement, message: Message) -> Update | None:
        if not may_correct(message.text):
            return None
        claim = [old.fact.text]
        just_said = claim if (message.at - old.fact.at).total_seconds() <= JUST_SAID_SECONDS else []
        last = [] if any(old.fact.at < said.at < message.at for said in self.unslept) else just_said
        slip, mistaken = slip_corrected(" ".join(own_sentences(message)), claim, just_said, last) or (None, ())
        if not (slip and mistaken):
            return None
        return Update(old.fact.text, Note(message, slip.mend(old.fact.text)), once_held=False)

    def _change(self, old: Statement, message: Message) -> Update | None:
        for new in self.glance(message).statements:
            if (outcome := succession(old, new, self.verifier)) and outcome.certain:
                return Update(old.fact.text, Note(message, new.sentence))
        return None


def _without(clause: str, text: str) -> str:
    def rest_of(sentence: str) -> str:
        others = [part for part in clauses(sentence) if part != clause]
        return sentence if clause not in sentence else f"{', '.join(others)}." if others else ""

    return " ".join(filter(None, map(rest_of, sentences(text))))

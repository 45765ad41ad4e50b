"""Reads provisional facts from the user's messages, so that chat need not wait for sleep. None of them is stored."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.language.cues import CEASED, CHANGE, HEDGE, clauses
from assistant.language.moods import only_asks
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.statements import Said, own_sentences, sort_out
from assistant.language.subjects import AGENT, PRONOUN, Subject, people_in, subject_of
from assistant.language.times.dates import date_of
from assistant.language.voice import FIRST_PERSON, names_the_speaker
from assistant.memory.facts import new_fact
from assistant.memory.revision import Statement
from storage.records import ME, Message

# Chat waits for the reading, so the rest of a long message is left to sleep.
SENTENCES_AT_ONCE, CLAUSES_AT_ONCE = 6, 6


@dataclass(frozen=True)
class QuickFacts:
    """The provisional facts of one message."""

    message: Message
    reader: Reader

    @cached_property
    def statements(self) -> list[Statement]:
        """Returns a statement for each clause, which stands in for the fact that sleep would make of the clause."""
        told = () if only_asks(self.message) else self._said.statements
        return [statement for sentence in told for statement in self._statements_in(sentence)]

    def statements_in(self, words: str) -> list[Statement]:
        """Returns the statements in `words`, which are a part of the message or a corrected form of the message."""
        return [
            statement
            for sentence in sentences(words)[:SENTENCES_AT_ONCE]
            for statement in self._statements_in(sentence)
        ]

    def without_others_lives(self, words: str) -> str:
        """Returns `words` without the parts where "I" is not the user: a letter to proofread, a quotation, a game."""
        own = [*self._said.unframed, *self._said.statements] if self._said.framed else own_sentences(self.message)
        own = [sentence for sentence in own if sentence not in self._said.hearsay]

        def own_part(sentence: str) -> str:
            kept = " ".join(part for part in dict.fromkeys(own) if part in sentence)
            # What has no "I" of its own, such as a title in quotation marks, can stay.
            return sentence if len(FIRST_PERSON.findall(kept)) >= len(FIRST_PERSON.findall(sentence)) else kept

        return " ".join(filter(None, map(own_part, sentences(words))))

    @cached_property
    def _said(self) -> Said:
        return sort_out(own_sentences(self.message)[:SENTENCES_AT_ONCE], self.reader, self.message.acts)

    def _statements_in(self, sentence: str) -> Iterator[Statement]:
        subject = None
        for clause in clauses(sentence)[:CLAUSES_AT_ONCE]:
            subject = _subject(clause, subject)
            reading = self.reader.read(clause)
            if HEDGE.search(clause):
                reading = replace(reading, stance="wish")
            when = date_of(clause, self.message.at.date())
            yield Statement(new_fact(clause, self.message, subject, reading, when), sentence)


def _subject(clause: str, before: Subject | None) -> Subject:
    """Returns whom a clause is about, given the subject of the clause `before`.

    People drop the "I" from "Got a new job", so a clause is about the writer unless it names someone else.
    """
    capitalised = clause[0].upper() + clause[1:]
    if named := subject_of(capitalised):
        return named
    if people := people_in(clause):
        return Subject(ME) if names_the_speaker(clause) else people[0]
    if FIRST_PERSON.search(clause):
        return Subject(ME)
    if PRONOUN.match(capitalised):
        return before if before and before.about != ME else Subject("someone")
    agent = None if CEASED.match(clause) or CHANGE.match(clause) else AGENT.match(capitalised)
    return Subject(agent[1]) if agent else before or Subject(ME)

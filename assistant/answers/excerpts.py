"""The excerpt: a memory in a form that a small model can use, short and with its dates worked out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

from assistant.base.text import one_line
from assistant.language.sentences import sentences
from assistant.language.terms import share_found, terms
from assistant.language.times.dates import Mention, mentions
from assistant.language.times.periods import spell_mention, with_dates_spelt_out
from models.finder import Finding
from storage.records import Fact, Message, Place, Record, Summary, place_of

# The share of common words from which two excerpts, such as a fact and its message, tell the same thing.
REDUNDANT = 0.85
RELATED = -5.0  # on the reranker's scale


@dataclass(frozen=True)
class Excerpt:
    record: Record
    words: str  # the part of the record that matters
    why: Mapping[str, float] = field(default_factory=dict)
    relevance: float | None = None  # the reranker's log-odds
    topic: float = 0.0  # how likely the excerpt is to state the attribute that was asked for
    until: date | None = None  # when the excerpt stopped being true
    finding: Finding | None = None  # the excerpt's words that best answer the question
    mended: str | None = None  # the id of another record that gave words, which `record` corrects or leans on
    said: str | None = None  # the record's own words, if `words` rewords them for the model

    def reworded(self, words: str) -> Self:
        return self if words == self.words else replace(self, words=words, said=self.said or self.words)

    @property
    def said_on(self) -> date:
        """Returns the day on which the words were said. For a fact that is the first telling, whose words it keeps."""
        return ((isinstance(self.record, Fact) and self.record.since) or self.record.at).date()

    @property
    def speaker(self) -> str | None:
        return self.record.speaker if isinstance(self.record, Message | Fact) else None

    @property
    def place(self) -> Place | None:
        return place_of(self.record)

    @property
    def score(self) -> float:
        return sum(self.why.values())

    @property
    def answer(self) -> str:
        return self.finding.text if self.finding else ""

    @property
    def confidence(self) -> float:
        return self.finding.confidence if self.finding else -math.inf

    @property
    def is_related(self) -> bool:
        return self.relevance is not None and self.relevance >= RELATED

    @property
    def messages(self) -> set[str]:
        """Returns the ids of the messages, or sections of documents, on which the excerpt rests."""
        return {self.record.id} if isinstance(self.record, Message) or self.place else set(self.record.sources)

    @property
    def text(self) -> str:
        """Returns the words on one line, with the dates in a message, a fact or the user's own note spelt out."""
        if not (isinstance(self.record, Message | Fact) or (self.place and self.place.own)):
            return one_line(self.words)
        own = self.words.removeprefix(f"{self.speaker}: ")
        spelt = one_line(" ".join(with_dates_spelt_out(sentence, self.said_on) for sentence in sentences(own)))
        if self.stored_date and not any(mentions(own, self.said_on)):
            return f"{spelt.rstrip('.')} ({self.stored_date})."
        return spelt

    @property
    def stored_date(self) -> str | None:
        """Returns the date stored with a fact, spelt out, since the fact's wording may have dropped the date."""
        when = self.record.when if isinstance(self.record, Fact) else None
        return when and spell_mention(Mention((0, 0), when), "", self.said_on)

    def repeats(self, other: "Excerpt") -> bool:
        """Whether this excerpt says the same as `other`.

        Equal words count only if they go back to the same message: said twice, they may tell of a second occasion.
        """
        if isinstance(self.record, Summary) and isinstance(other.record, Summary):
            return share_found(self.words, set(terms(other.words))) >= REDUNDANT
        if self.messages.isdisjoint(other.messages):
            return False
        return isinstance(self.record, Summary) or share_found(self.words, set(terms(other.words))) >= REDUNDANT

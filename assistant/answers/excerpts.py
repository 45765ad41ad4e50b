"""A memory in the form in which a small model can use it: short, and with its dates worked out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

from assistant.base.text import one_line
from assistant.language.dates import Mention, mentions
from assistant.language.periods import spell_mention, with_dates_spelt_out
from assistant.language.sentences import sentences
from assistant.language.terms import share_found, terms
from models.finder import Finding
from storage.records import Fact, Message, Place, Record, Summary, place_of

# A fact and its message, say, tell the same thing twice.
REDUNDANT = 0.85
RELATED = -5.0  # on the reranker's scale


@dataclass(frozen=True)
class Excerpt:
    record: Record
    words: str  # the part of the record that matters
    why: Mapping[str, float] = field(default_factory=dict)
    relevance: float | None = None  # the reranker's log-odds
    topic: float = 0.0  # how likely it is to state the attribute that was asked for
    until: date | None = None  # when it stopped being true
    finding: Finding | None = None  # its words that best answer the question
    mended: str | None = None  # the id of the record whose words these are, if `record` only corrects them
    said: str | None = None  # the record's own words, if `words` rewords them for the model

    def reworded(self, words: str) -> Self:
        return self if words == self.words else replace(self, words=words, said=self.said or self.words)

    @property
    def said_on(self) -> date:
        """A fact has the words in which it was first said."""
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
    def confidence(self) -> float:
        return self.finding.confidence if self.finding else -math.inf

    @property
    def is_related(self) -> bool:
        return self.relevance is not None and self.relevance >= RELATED

    @property
    def messages(self) -> set[str]:
        """The ids of those on which it rests."""
        return {self.record.id} if isinstance(self.record, Message) or self.place else set(self.record.sources)

    @property
    def text(self) -> str:
        if not (isinstance(self.record, Message | Fact) or (self.place and self.place.own)):
            return one_line(self.words)
        own = self.words.removeprefix(f"{self.speaker}: ")
        spelt = one_line(" ".join(with_dates_spelt_out(sentence, self.said_on) for sentence in sentences(own)))
        if self.stored_date and not any(mentions(own, self.said_on)):
            return f"{spelt.rstrip('.')} ({self.stored_date})."
        return spelt

    @property
    def stored_date(self) -> str | None:
        """A fact's wording may have left its date behind."""
        when = self.record.when if isinstance(self.record, Fact) else None
        return when and spell_mention(Mention((0, 0), when), "", self.said_on)

    def repeats(self, other: "Excerpt") -> bool:
        """Equal words count only if they go back to one message: said twice, they may be a second occasion."""
        if isinstance(self.record, Summary) and isinstance(other.record, Summary):
            return share_found(self.words, set(terms(other.words))) >= REDUNDANT
        if self.messages.isdisjoint(other.messages):
            return False
        return isinstance(self.record, Summary) or share_found(self.words, set(terms(other.words))) >= REDUNDANT

"""What the model is told for one message."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from assistant.answers import evidence
from assistant.answers.excerpts import Excerpt
from assistant.language.locale import ENGLISH, Locale
from assistant.language.questions import form_of
from assistant.language.tense import concerns_time
from assistant.learning.guidance import Guidance
from assistant.recall.query import Query
from storage.records import Fact

# How an overview is given: by the model, if that keeps to the excerpts, or as a list that code makes.
Account = Literal["retold", "listed"]
# What a message wants in reply, where a small model has to be told: after a few short replies, it keeps to them.
Wanted = Literal["a word", "a text", "advice"]


@dataclass(frozen=True)
class Briefing:
    """All that the model is told for one message, and how far the reply is trusted."""

    query: Query | None = None
    profile: Sequence[Fact] = ()
    excerpts: Sequence[Excerpt] = ()  # the best first
    limits: Sequence[Excerpt] = ()  # what advice has to respect
    tastes: Sequence[Excerpt] = ()  # what it can build on
    cautions: Sequence[Excerpt] = ()  # the limits against which the reply is checked, whether or not they were shown
    hint: str | None = None
    later_news: Excerpt | None = None  # a message that may have changed what the best excerpt says
    from_memory: bool = False  # whether the excerpts are the only source of an answer
    asks_for_a_fact: bool = False
    wants: Wanted | None = None
    account: Account | None = None
    trust: evidence.Trust = "given"
    may_reckon: bool = False  # whether the slow way, which plans and reckons, may be taken
    guidance: Guidance = field(default_factory=Guidance)
    locale: Locale = ENGLISH  # of the reply

    @property
    def needs_dates(self) -> bool:
        """Whether the prompt should date the excerpts.

        A date takes ten tokens to read, and a plain question about the present has no use for dates.
        """
        query = self.query
        return not (self.asks_for_a_fact and query) or bool(
            query.of_the_past or query.period or concerns_time(query.text)
        )

    @property
    def is_worked_out(self) -> bool:
        """Whether the hint is a date, a count or a first or last, which no small model can work out from the notes."""
        return bool(self.query and (self.query.order or form_of(self.query.text) in ("date", "count")))

    @property
    def given(self) -> list[Excerpt]:
        return [*self.limits, *self.tastes, *self.excerpts]

    @property
    def known(self) -> list[Excerpt]:
        """Returns all that the model can draw on: the limits, the excerpts and the profile."""
        return [*self.given, *(Excerpt(fact, fact.text) for fact in self.profile)]

    @property
    def drawn_on(self) -> list[str]:
        """Returns the ids of the records that gave words to the excerpts or the guidance.

        The reply stores these ids, so that forgetting any of the records reaches the reply.
        """
        naming = self.query.naming if self.query and self.excerpts else ()
        noted = filter(
            None, (id_ for excerpt in (*self.given, *self.cautions) for id_ in (excerpt.record.id, excerpt.mended))
        )
        return [*naming, *noted, *(record.id for record in self.guidance.records)]

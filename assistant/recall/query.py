"""Works out what a question asks for, as far as its words tell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from assistant.inference.runtime import Runtime
from assistant.language.clause import likeliest
from assistant.language.follow_ups import standing_alone
from assistant.language.questions import asks_when_it_will_be, form_of
from assistant.language.reader import Intent
from assistant.language.sentences import sentences
from assistant.language.subjects import Subject, other_words_for_people
from assistant.language.tense import ANCHOR, FIRST_OR_LAST, is_about_the_past
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates
from assistant.language.times.periods import Period, period_asked, period_so_far
from models.encoders import Vectors

QUERY_CHARACTERS = 1000
FOLLOW_UPS, LEAST_TERMS_OF_A_RECAP = 4, 6
POSSIBLY_SAID, LEAST_IN_A_SENTENCE, LEAST_SAID = 0.1, 0.15, 0.6


@dataclass(frozen=True)
class Anchor:
    """A time given by an event, as in "before I moved"."""

    event: str
    before: bool


@dataclass(frozen=True)
class Query:
    text: str  # made to stand alone, if the question was a follow-up
    today: date
    terms: frozenset[str]
    vector: Vectors
    request: Intent
    period: Period | None
    anchor: Anchor | None
    order: Literal["first", "last"] | None
    of_the_past: bool  # whether what no longer holds is wanted too
    operations: Mapping[str, float]  # the chances of what it needs done with memories
    people: tuple[Subject, ...] = ()  # the people whom the question calls "my sister" and the like, by name
    naming: tuple[str, ...] = ()  # the ids of the records that gave those names

    @property
    def of_a_reply(self) -> bool:
        """Whether it asks what the assistant once said."""
        return self.request.intent == "reply"


def understand(text: str, today: date, runtime: Runtime, asked_before: Sequence[str] = ()) -> Query:
    """Turns a question into a `Query`, without consulting memory. `asked_before` are the questions it may follow up."""
    chain, text, middle = [*asked_before[-FOLLOW_UPS:], text], "", _split(text)[1]
    for question in chain:
        text = standing_alone(_split(question)[0], text, today)
    vector = runtime.embedder.query(text)
    period, anchor, order = period_asked(text, today), ANCHOR.search(text), FIRST_OR_LAST.search(text)
    is_over = period and period.last < today
    request, operations = runtime.reader.request(text, vector), runtime.reader.operations(text)
    may_be_of_a_reply = request.intent in ("personal", "general", "telling", "thread")
    if may_be_of_a_reply and _is_of_a_reply(text, operations, runtime, has_a_thread=bool(asked_before)):
        request = replace(request, intents=dict.fromkeys(request.intents, 0.0) | {"reply": 1.0})
    if request.intent == "overview":
        period = period or period_so_far(text, today)
    return Query(
        text=text,
        today=today,
        # A date is matched as a time, and as words only when there are no others.
        terms=frozenset(
            [*(terms(without_dates(text)) or terms(text)), *terms(other_words_for_people(text)), *terms(middle)]
        ),
        vector=vector,
        request=request,
        period=period,
        anchor=Anchor(anchor["event"], anchor["side"].lower() == "before") if anchor and not period else None,
        order=order and ("first" if order["first"] else "last"),
        of_the_past=bool(
            is_about_the_past(text) or order or is_over or (form_of(text) == "date" and not asks_when_it_will_be(text))
        ),
        operations=operations,
    )


def _is_of_a_reply(text: str, operations: Mapping[str, float], runtime: Runtime, has_a_thread: bool) -> bool:
    """In a long request, one sentence may be all that speaks of the earlier chat.

    A first message that points back to "what we discussed" can only mean another conversation.
    """
    if (said := operations["said"]) < POSSIBLY_SAID or likeliest(runtime.reader.parser.acts(text)) == "writing":
        return False
    each = (runtime.reader.request(sentence, runtime.embedder.query(sentence)) for sentence in sentences(text))
    points_back = not has_a_thread and len(terms(text)) >= LEAST_TERMS_OF_A_RECAP
    of_a_reply = max(request.intents["reply"] + request.intents["thread"] * points_back for request in each)
    return of_a_reply >= LEAST_IN_A_SENTENCE and said + of_a_reply >= LEAST_SAID


def _split(text: str) -> tuple[str, str]:
    """Returns the part of `text` that the encoders read, and the rest, which serves as keywords only.

    Of a long text the encoders read both ends, since the question may come before the story or after it.
    """
    if len(text) <= QUERY_CHARACTERS:
        return text, ""
    half = QUERY_CHARACTERS // 2
    start, end = text[:half].rsplit(" ", 1)[0], text[-half:].split(" ", 1)[-1]
    return f"{start} {end}", text[len(start) : len(text) - len(end)]

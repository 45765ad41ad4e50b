"""Turns "forget what I told you about…" into a proposed request. The user sees a preview and decides."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from assistant.answers.briefer import Briefer
from assistant.forgetting.request import ForgetRequest, found_by, is_a_search
from assistant.language.cues import CAPITAL
from assistant.language.subjects import PERSON
from assistant.language.tense import BOUND
from assistant.language.terms import terms
from assistant.language.times.periods import period_asked, without_times
from assistant.memory.store import Memory
from assistant.reading.reading import Wish
from storage.records import Example, Message, Title

_QUOTED = re.compile(r"[\"“'‘](.+)[\"”'’]")
_NAME = re.compile(rf"(?!I\b){CAPITAL}(?:(?!{CAPITAL})[^\W\d_]|['-])+(?: {CAPITAL}[\w'-]+)?")


def request_for(
    wish: Wish, earlier: Sequence[Message], memory: Memory, briefer: Briefer, at: datetime
) -> ForgetRequest | None:
    """Returns the request to forget that `wish` means, or None if the wish turns out not to be about memory."""
    if wish.scope == "conversation":
        return ForgetRequest(conversation=next((said.conversation for said in earlier if memory.get(said.id)), None))
    if wish.scope == "last message":
        last = [said.id for said in earlier if said.role == "user"][-1:]
        return ForgetRequest(ids=tuple(filter(memory.get, last)))
    subject = wish.subject
    if quoted := _QUOTED.fullmatch(subject):
        return ForgetRequest(matching=quoted[1])
    if subject.lower() in ("me", "us"):
        return ForgetRequest(period=(date.min, date.max))
    if period := period_meant(subject, at.date()):
        return ForgetRequest(period=period)
    if _NAME.fullmatch(subject) or PERSON.fullmatch(subject):
        request = ForgetRequest(person=subject)
        found = found_by(request, {record.id: record for record in memory.records()})
    else:
        found = _holding_the_words(subject, memory)
        if wish.is_explicit:
            found |= _answering(subject, briefer, at)
        request = ForgetRequest(found=tuple(sorted(found)), subject=subject)
    return request if found or wish.is_explicit else None


def period_meant(text: str, today: date) -> tuple[date, date] | None:
    """Returns the first and last day of the past period that `text` names, as "last week" or "from March to May" do.

    Returns None if `text` says anything else as well.
    """
    phrase = f"in {text}"
    period = period_asked(f"What happened {text}?", today) or period_asked(f"What happened {phrase}?", today)
    rest = without_times(BOUND.sub("in", phrase))
    return (period.first, period.last) if period and not terms(rest) else None


def _holding_the_words(subject: str, memory: Memory) -> set[str]:
    words = set(terms(subject))
    with memory.index() as index:
        candidates = {index.passages[row][0] for row in index.keywords.scores(words).nonzero()[0]}
        records = [*map(memory.get, candidates), *memory.all(Title), *filter(is_a_search, memory.all(Example))]
    return {record.id for record in filter(None, records) if words and words <= set(terms(record.text))}


def _answering(subject: str, briefer: Briefer, at: datetime) -> set[str]:
    """Returns the id of the record that would answer a question on `subject`, if there is such a record.

    For "my address", that may be "I live at 4 Mill Lane".
    """
    question = f"What is {subject}?" if subject.lower().startswith(("my ", "our ")) else f"Tell me {subject}?"
    briefing = briefer.brief(Message(text=question, at=at, conversation="", role="user"), [], ())
    return {excerpt.record.id for excerpt in briefing.excerpts[:1] if briefing.trust != "none"}

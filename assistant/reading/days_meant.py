"""Finds the day on which a reminder's time leans: "that morning", "the day before", "a week before her birthday"."""

import re
from collections.abc import Iterator
from datetime import date

from assistant.language.clause import Clause
from assistant.language.cues import CHANGE, key_terms
from assistant.language.questions import is_question
from assistant.language.slips import may_correct
from assistant.language.terms import terms
from assistant.language.times.dates import days_named
from assistant.tools.calls import ToolContext
from storage.records import Message, of_kind

MEMORIES_LOOKED_AT = 6
_PART_OF_A_DAY = re.compile(r"(?:morning|afternoon|evening|night|day)\b")
_TO_ANOTHER_DAY = re.compile(
    rf"^that(?= {_PART_OF_A_DAY.pattern})|(?P<side>before|after)(?: that| (?P<event>(?!at )\D+?))?(?= at |$)"
)


def with_the_day_meant(clause: Clause, context: ToolContext) -> str:
    """Returns the clause's time with that day filled in, if there is just one day to come that it can mean."""
    when = clause["when"]
    points = f"that {when}" if when and f" that {when}" in clause.text and _PART_OF_A_DAY.match(when) else when
    if not (pointer := _TO_ANOTHER_DAY.search(points)) or (pointer["event"] and context.moment(when)):
        return when
    today = context.zone.wall_clock(context.message.at).date()
    for told in [_told_of(pointer["event"], context)] if pointer["event"] else _last_turn(context):
        days = {day: said for said in told for day in days_named(said.own_words, said.at.date()) if day > today}
        if len(days) == 1 and context.moment(filled := _filled(points, pointer, *days)):
            context.basis = (*context.basis, *(said.id for said in days.values()))
            return filled
    return points


def _filled(when: str, pointer: re.Match[str], day: date) -> str:
    return f"{when[: pointer.start()]}{pointer['side'] or ''} {day}{when[pointer.end() :]}".strip()


def _last_turn(context: ToolContext) -> Iterator[list[Message]]:
    """Yields the message before, and then its reply if that rests on memory."""
    for reply in of_kind(context.last.read, Message):
        yield of_kind(filter(None, [context.memory.get(reply.parent)]), Message)
        yield [reply] * bool(reply.sources)


def _told_of(event: str, context: ToolContext) -> list[Message]:
    """Returns the user's messages that name the event. After a change or a correction, it is safer to ask."""
    if not (context.search and (words := key_terms(event))):
        return []
    hits = context.search.find(context.search.query(event, context.message.at.date(), ()), MEMORIES_LOOKED_AT)
    found = (said for said in of_kind((hit.record for hit in hits), Message) if _is_the_users_news(said))
    told = [said for said in found if said.id != context.message.id and words <= set(terms(said.own_words))]
    about_them = (said for each in told for said in (each, *_next_after(each, context)))
    return [] if any(may_correct(said.text) or CHANGE.search(said.text) for said in about_them) else told


def _is_the_users_news(said: Message) -> bool:
    return said.role == "user" and not (said.speaker or said.origin.is_hearsay or is_question(said.text))


def _next_after(said: Message, context: ToolContext) -> list[Message]:
    """A correction of a slip seldom names its subject."""
    talk = context.memory.conversation(said.conversation)
    later = [each for each in talk if each.role == "user" and each.at >= said.at and each.id != said.id]
    return later[:1]

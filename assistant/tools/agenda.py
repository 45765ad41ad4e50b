"""What is coming: reminders, calendars, dated and repeating facts, and the appointments that sleep has not read."""

import itertools
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time

from dateutil.relativedelta import relativedelta

from assistant.base.text import one_line
from assistant.base.zones import Zone
from assistant.language.clause import only_tell
from assistant.language.cues import HEDGE, NEGATION, key_terms
from assistant.language.locale import ENGLISH
from assistant.language.parser import Parser
from assistant.language.plans import plans_in
from assistant.language.questions import is_question
from assistant.language.terms import terms
from assistant.language.times.dates import WEEKDAYS, day_moved_to, is_past, moves_a_day, what_is_moved
from assistant.language.times.moments import Moment
from assistant.language.times.periods import Period, with_dates_spelt_out
from assistant.language.times.spans import days_from, period_ahead, time_in
from assistant.memory.extraction import awaits_sleep
from assistant.memory.readable import Readable
from assistant.tools.agenda_entry import MOST_DAYS, USUAL_DAYS, AgendaEntry
from assistant.tools.calendars import events_in
from assistant.tools.calls import Outcome, Refusal, ToolContext
from assistant.tools.descriptions import spell_agenda
from assistant.tools.finding import times_in, upcoming
from storage.records import Fact, Message, Record

UNSLEPT_MESSAGES = 200

Told = tuple[Record, str, Moment]


def agenda(context: ToolContext, when: str = "") -> Outcome:
    now, zone, locale = context.message.at, context.zone, context.locale
    today = zone.wall_clock(now).date()
    if not (asked := period_ahead(when, now, zone, locale) if when else days_from(today, USUAL_DAYS)):
        problem = context.say(
            "I cannot read “{}” as a day. Say one such as “Friday” or “next week”.", one_line(when, 60)
        )
        raise Refusal(problem, awaits="when")
    first = max(asked.first, today) if asked.last >= today else asked.first
    period = Period(first, min(asked.last, days_from(first, MOST_DAYS).last))
    if found := entries(context.memory, context.parser, period, zone, now):
        read = filter(None, map(context.memory.get, dict.fromkeys(entry.id for entry in found)))
        return Outcome(spell_agenda(found, locale), read=list(read))
    start, end = map(locale.weekday_and_day, period)
    if start == end:
        return Outcome(context.say("I know of nothing on {}.", start))
    return Outcome(context.say("I know of nothing from {} to {}.", start, end))


def entries(memory: Readable, parser: Parser, period: Period, zone: Zone, now: datetime) -> list[AgendaEntry]:
    """Lists what falls in `period`, in order. What the user told is left out where a reminder was made of it."""

    def listed(record: Record, text: str, moment: Moment) -> Iterator[AgendaEntry]:
        for shown in map(zone.wall_clock, times_in(moment.due, moment.repeat, period, zone)):
            hour = shown.time() if moment.names_the_hour else None
            yield AgendaEntry(shown.date(), hour, one_line(text, 200), record.kind, record.id)

    reminders = [each for each in upcoming(memory) if not each.is_prompt]
    found = [entry for each in reminders for entry in listed(each, each.text, Moment(each.due, each.repeat))]
    found += events_in(memory, period, zone)
    reminded = {(source, term) for each in reminders for source in each.sources for term in terms(each.text)}
    unread = _unread(memory, now)
    told: list[Told] = [*_facts(memory, period, zone)]
    told += ((said, *plan) for said in unread for plan in plans_in(said, parser, zone))
    for record, text, moment in _as_moved(told, unread, memory, zone):
        if reminded.isdisjoint(itertools.product((record.id, *record.sources), terms(text))):
            found += listed(record, text, moment)
    return sorted(found, key=lambda entry: (entry.day, entry.time or time()))


def _facts(memory: Readable, period: Period, zone: Zone) -> Iterator[tuple[Fact, str, Moment]]:
    for fact in memory.live(Fact):
        if fact.speaker or fact.hearsay_of or fact.stance in ("wish", "ended") or _has_happened(fact):
            continue
        said_on = zone.wall_clock(fact.at).date()
        day = date.fromisoformat(fact.when) if len(fact.when or "") == len("2025-04-03") and fact.when else None
        if day and fact.attribute == "birthday":
            days = (day + relativedelta(year=year) for year in range(period.first.year, period.last.year + 1))
            yield from ((fact, fact.text, _all_day(each, zone)) for each in days)
        elif day and max(period.first, said_on) <= day <= period.last:
            moment = _moment_in(fact, zone)
            agrees = moment and not moment.repeat and zone.wall_clock(moment.due).date() == day
            yield fact, with_dates_spelt_out(fact.text, said_on), moment if moment and agrees else _all_day(day, zone)
        elif not day and _may_repeat(fact) and (moment := _moment_in(fact, zone)) and moment.repeat:
            yield fact, fact.text, moment


def _has_happened(fact: Fact) -> bool:
    """Unlike "I bought tickets for 14 May", which is told in the past too."""
    is_of_its_day = fact.when == fact.at.date().isoformat() and fact.attribute != "birthday"
    return is_of_its_day and fact.stance == "once" and is_past(fact.text)


def _may_repeat(fact: Fact) -> bool:
    """A quick test, which spares most facts the search for a time."""
    return any(name in fact.text.lower() for name in (*WEEKDAYS, "month"))


def _unread(memory: Readable, now: datetime) -> list[Message]:
    """Returns the user's messages that sleep has not read, the oldest first."""
    latest = (said for said in reversed(memory.latest(UNSLEPT_MESSAGES)) if said.at <= now)
    own = (said for said in latest if said.role == "user" and not (said.speaker or said.origin.is_hearsay))
    return [said for said in own if awaits_sleep(memory, said)]


def _as_moved(told: list[Told], unread: Sequence[Message], memory: Readable, zone: Zone) -> list[Told]:
    """Puts "fitting moved to Friday" in place of the one earlier plan that it names, until sleep has done so."""
    for said in (each for each in unread if only_tell(each.acts) and moves_a_day(each.text)):
        text, today = said.own_words, said.at.date()
        moved, day = key_terms(what_is_moved(text)), day_moved_to(text, today)
        if not (moved and day) or day < today or is_question(text) or HEDGE.search(text) or NEGATION.search(text):
            continue
        ahead = (fact for fact in memory.live(Fact) if (fact.when or "") >= today.isoformat())
        plans = [*((fact, fact.text) for fact in ahead), *((record, words) for record, words, _ in told)]
        old = {record.id for record, words in plans if record.at < said.at and moved <= key_terms(words)}
        told = [each for each in told if old != {each[0].id} or each[2].repeat]
        if not any(record == said and zone.wall_clock(moment.due).date() == day for record, _, moment in told):
            told = [*(each for each in told if each[0] != said), (said, text, _all_day(day, zone))]
    return told


def _moment_in(fact: Fact, zone: Zone) -> Moment | None:
    found = time_in(fact.text, fact.at, zone, ENGLISH)
    return found[1] if found else None


def _all_day(day: date, zone: Zone) -> Moment:
    return Moment(zone.moments_at(datetime.combine(day, time(12)))[0], names_the_hour=False)

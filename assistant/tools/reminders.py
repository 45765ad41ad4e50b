"""The tools that set, list, move, reword, snooze and cancel reminders."""

import calendar
import re
from datetime import datetime, timedelta
from functools import partial

from msgspec.structs import replace

from assistant.base.clock import spell_day
from assistant.base.recurrence import goes_on_after, is_within_a_day
from assistant.base.text import one_line
from assistant.base.zones import LOCAL, Zone
from assistant.language.times.moments import Moment, moment_of
from assistant.memory.store import Memory
from assistant.tools.calls import Outcome, Refusal, ToolContext, is_pronoun
from assistant.tools.matching import meant_by
from storage.records import TYPED, Reminder, Repeat, of_kind

LONGEST_TEXT = 500
USUAL_SNOOZE = timedelta(minutes=10)
# How long a reminder that has rung can still be snoozed or moved.
STILL_AT_HAND = timedelta(days=1)
CAVEAT = "It rings only while the app or the service is unlocked. If it cannot, you will see it at the next start."
ASK_FOR_A_TIME = "Say a time such as “Friday at 9”, “in 20 minutes” or “every weekday at 8”."


def remind(context: ToolContext, what: str, when: str) -> Outcome:
    text, sources = context.spelt_out(what)
    if not (text := one_line(text, LONGEST_TEXT)):
        raise Refusal("No reminder is set yet. Say what it is for, as in “remind me at 5 to leave”.")
    due, repeat = _moment(when, context, "No reminder is set yet.")
    for known in context.memory.live(Reminder):
        if (known.text.casefold(), known.due, bool(known.repeat)) == (text.casefold(), due, bool(repeat)):
            return Outcome(f"That is set already: {described(known, context.zone)}.", read=[known])
    reminder = Reminder(text=text, at=context.message.at, origin=TYPED, sources=sources, due=due, repeat=repeat)
    return Outcome(f"Reminder set: {described(reminder, context.zone)}.\n{CAVEAT}", changed=[reminder])


def reminders(context: ToolContext) -> Outcome:
    if not (found := upcoming(context.memory)):
        return Outcome("You have no reminders.")
    return Outcome(
        "\n".join(["Your reminders:", *(f"• {described(each, context.zone)}" for each in found)]), read=found
    )


def move(context: ToolContext, which: str, when: str) -> Outcome:
    """Gives a reminder another time, and shifts its repeats to match."""
    reminder = _meant(context, which)
    due, repeat = _moment(when, context, "Nothing was changed.", reminder.due)
    if (old := reminder.repeat) and not repeat:
        weekdays = old.weekdays if due.weekday() in old.weekdays else (due.weekday(),) * bool(old.weekdays)
        repeat = replace(old, start=due, weekdays=weekdays, zone=context.zone.name)
    moved = replace(reminder, due=due, repeat=repeat, status="pending")
    return Outcome(f"Reminder moved: {described(moved, context.zone)}.", changed=[moved])


def reword(context: ToolContext, which: str, what: str) -> Outcome:
    """Replaces a reminder with a new record, so that forgetting either message erases the words that it gave."""
    old = _meant(context, which)
    text, sources = context.spelt_out(what)
    if not (text := one_line(text, LONGEST_TEXT)):
        raise Refusal("Nothing was changed. Say what the reminder should say.")
    new = Reminder(
        text=text,
        at=context.message.at,
        origin=TYPED,
        sources=sources,
        due=old.due,
        repeat=old.repeat,
        status=old.status,
    )
    return Outcome(
        f"Reminder changed: {described(new, context.zone)}.", changed=[replace(old, status="cancelled"), new]
    )


def snooze(context: ToolContext, which: str, when: str) -> Outcome:
    """Puts a reminder off. Unlike `move`, this leaves the later repeats where they are."""
    now = context.message.at
    rung = [reminder for reminder in _at_hand(context) if _has_just_rung(reminder, now)]
    latest = max(rung, key=lambda reminder: reminder.seen_at or now) if rung and _names_nothing(which) else None
    reminder = latest or _meant(context, which)
    current = None if reminder in rung else reminder.due
    due = _moment(when, context, "Nothing was changed.", current).due if when else (current or now) + USUAL_SNOOZE
    snoozed = replace(reminder, due=due, status="pending")
    return Outcome(f"Snoozed until {spell_time(due, context.zone)}: {reminder.text}.", changed=[snoozed])


def cancel(context: ToolContext, which: str) -> Outcome:
    found = upcoming(context.memory) if re.fullmatch(r"(?i)all|every|everything", which) else [_meant(context, which)]
    if not found:
        raise Refusal("You have no reminders.")
    report = "\n".join(f"Reminder cancelled: {described(reminder, context.zone)}." for reminder in found)
    return Outcome(report, changed=[replace(reminder, status="cancelled") for reminder in found])


def upcoming(memory: Memory) -> list[Reminder]:
    """Lists the live reminders, the next one first."""
    return sorted(memory.live(Reminder), key=lambda reminder: reminder.due)


def described(reminder: Reminder, zone: Zone = LOCAL) -> str:
    """Returns a reminder's text, time and repeats, in words for the user."""
    first = f"{reminder.text}, on {spell_time(reminder.due, zone)}"
    if not ((repeat := reminder.repeat) and goes_on_after(repeat, reminder.due)):
        return first
    if not repeat.until:
        return f"{first}, then {_spell_repeat(repeat)}"
    last = spell_time(repeat.until, zone) if is_within_a_day(repeat.unit) else spell_day(zone.local(repeat.until))
    return f"{first}, then {_spell_repeat(repeat)} until {last}"


def spell_time(moment: datetime, zone: Zone) -> str:
    """Spells a moment by the zone's clock, and says which is meant if the clock shows that time twice."""
    local = zone.wall_clock(moment)
    first, *second = zone.moments_at(local)
    which = f" ({'before' if moment == first else 'after'} the clocks go back)" * bool(second)
    return f"{local:%A} {spell_day(local)} at {local:%H:%M}{which}"


def _spell_repeat(repeat: Repeat) -> str:
    period = repeat.unit if repeat.count == 1 else f"{repeat.count} {repeat.unit}s"
    days = ", ".join(calendar.day_name[day] for day in repeat.weekdays)
    if not days:
        return f"every {period}"
    days = "weekday" if repeat.weekdays == tuple(range(5)) else days
    return f"every {days}" if repeat.count == 1 else f"every {period} on {days}"


def _moment(when: str, context: ToolContext, otherwise: str, current: datetime | None = None) -> Moment:
    """Reads `when` as a time to come, or raises a Refusal that opens with `otherwise`."""
    now = context.message.at
    if not (moment := moment_of(when, now, current, context.zone)):
        problem = f"I cannot read “{one_line(when, 60)}” as a time." if when else "When should it ring?"
        raise Refusal(f"{otherwise} {problem} {ASK_FOR_A_TIME}")
    if moment.due <= now:
        raise Refusal(f"{otherwise} {spell_time(moment.due, context.zone)} has passed. Say another time.")
    return moment


def _meant(context: ToolContext, which: str) -> Reminder:
    """Returns the reminder that `which` names or points to. Raises Refusal if none fits, or several do."""
    at_hand = _at_hand(context)
    if _names_nothing(which):
        mentioned = {record.id for record in of_kind([*context.last.read, *context.last.changed], Reminder)}
        options = [reminder for reminder in at_hand if reminder.id in mentioned] or at_hand
        if len(options) > 1:
            raise Refusal("You have several reminders, so nothing was changed. Say which.")
        found = next(iter(options), None)
    else:
        words = context.spelt_out(which)[0]
        found = meant_by(words, upcoming(context.memory), partial(described, zone=context.zone))
        found = found or meant_by(words, at_hand)
    if not found:
        raise Refusal("I found no such reminder, so nothing was changed.")
    return found


def _names_nothing(which: str) -> bool:
    return not which or is_pronoun(which)


def _at_hand(context: ToolContext) -> list[Reminder]:
    """Lists the reminders that can be changed: the live ones, and any that have just rung."""
    return [
        reminder
        for reminder in context.memory.all(Reminder)
        if context.memory.is_live(reminder)
        or (reminder.status == "done" and _has_just_rung(reminder, context.message.at))
    ]


def _has_just_rung(reminder: Reminder, now: datetime) -> bool:
    if reminder.status != "done" and reminder.due <= now:
        return True
    return bool(reminder.seen_at and now - reminder.seen_at < STILL_AT_HAND)

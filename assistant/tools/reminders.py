"""The tools that set, list, move, reword, snooze and cancel reminders. A scheduled prompt is kept as one of them."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from assistant.base.recurrence import goes_on_after, next_after
from assistant.base.text import one_line
from assistant.language.times.moments import Moment
from assistant.tools import finding
from assistant.tools.calls import YES, Outcome, Refusal, ToolContext
from assistant.tools.descriptions import described, spell_time
from storage.records import TYPED, Reminder

LONGEST_TEXT = 500
USUAL_SNOOZE = timedelta(minutes=10)


def schedule(context: ToolContext, what: str, when: str) -> Outcome:
    _require_own_words(context, what)
    return remind(context, what, when, is_prompt=True)


def remind(context: ToolContext, what: str, when: str, is_prompt: bool = False) -> Outcome:
    unset = context.say("No reminder is set yet.")
    text, sources = context.spelt_out(what)
    if not (text := one_line(text, LONGEST_TEXT)):
        raise Refusal(f"{unset} {context.say('What is it for?')}", awaits="what")
    due, repeat, *_ = _moment(when, context, unset)
    for known in context.memory.live(Reminder):
        is_the_same = (known.text.casefold(), known.due, bool(known.repeat)) == (text.casefold(), due, bool(repeat))
        if is_the_same and known.is_prompt == is_prompt:
            return Outcome(context.say("That is set already: {}.", _described(context, known)), read=[known])
    reminder = Reminder(
        text=text, at=context.message.at, origin=TYPED, sources=sources, due=due, repeat=repeat, is_prompt=is_prompt
    )
    if is_prompt:
        report = context.say("Scheduled: {}. The answer will wait in a conversation.", _described(context, reminder))
        return Outcome(report, changed=[reminder])
    report = context.say("Reminder set: {}.", _described(context, reminder))
    if not any(context.memory.all(Reminder)):
        caveat = context.say(
            "It rings only while the app or the service is unlocked. If it cannot, you will see it at the next start."
        )
        report = f"{report}\n{caveat}"
    return Outcome(report, changed=[reminder])


def reminders(context: ToolContext, which: str = "", on: str = "") -> Outcome:
    """Lists the reminders that fit a subject and a time, or all of them."""
    found, is_sure = finding.search(context, f"{finding.ALL} {which}".strip(), on)
    if which and on and not found:
        found, is_sure = finding.search(context, f"{finding.ALL} {which}").records, False
    if not found:
        is_empty = not finding.upcoming(context.memory)
        return Outcome(context.say("You have no reminders.") if is_empty else context.say("I found no such reminder."))
    heading = context.say("Your reminders:") if is_sure else context.say("None fits exactly. The closest:")
    return Outcome("\n".join([heading, *(f"• {_described(context, each)}" for each in found)]), read=found)


def move(context: ToolContext, which: str, when: str, on: str = "") -> Outcome:
    """Gives reminders another time, and shifts their repeats to match."""
    meant = finding.meant(context, which, on)
    try:
        moved = [_moved(context, reminder, when, on) for reminder in meant]
    except Refusal as refusal:
        raise Refusal(str(refusal), meant, refusal.awaits) from None
    reports = (context.say("Reminder moved: {}.", _described(context, each)) for each in moved)
    return Outcome("\n".join(reports), changed=moved)


def reword(context: ToolContext, which: str, what: str, on: str = "") -> Outcome:
    """Replaces a reminder with a new record, so that forgetting either message erases the words that it gave."""
    if (old := finding.meant(context, which, on)[0]).is_prompt:
        _require_own_words(context, what)
    text, sources = context.spelt_out(what)
    if not (text := one_line(text, LONGEST_TEXT)):
        raise Refusal(f"{context.say('Nothing was changed.')} {context.say('What should it say?')}", [old], "what")
    new = Reminder(
        text=text,
        at=context.message.at,
        origin=TYPED,
        sources=sources,
        due=old.due,
        repeat=old.repeat,
        status=old.status,
        is_prompt=old.is_prompt,
    )
    report = context.say("Reminder changed: {}.", _described(context, new))
    return Outcome(report, changed=[replace(old, status="cancelled"), new])


def snooze(context: ToolContext, which: str, when: str) -> Outcome:
    """Puts a reminder off. Unlike `move`, this leaves the later repeats where they are."""
    now = context.message.at
    rung = [reminder for reminder in finding.at_hand(context) if finding.has_just_rung(reminder, now)]
    if rung and which in ("", "it") and not context.chosen:
        reminder = max(rung, key=lambda reminder: reminder.seen_at or now)
    else:
        reminder = finding.meant(context, which)[0]
    current = None if reminder in rung else reminder.due
    unchanged = context.say("Nothing was changed.")
    due = _moment(when, context, unchanged, current).due if when else (current or now) + USUAL_SNOOZE
    report = context.say("Snoozed until {}: {}.", spell_time(due, context.zone, context.locale), reminder.text)
    return Outcome(report, changed=[replace(reminder, due=due, status="pending")])


def cancel(context: ToolContext, which: str, on: str = "") -> Outcome:
    """Cancels reminders. Of one that repeats, "tomorrow's" is only the next ring."""
    found = finding.meant(context, which, on, to_cancel=True)
    if len(found) > 1 and not context.chosen:
        question = context.say("Shall I cancel these {} reminders?", len(found))
        raise Refusal(finding.numbered(context, question, found), found, awaits=YES)
    named = context.moment(on) if on else None
    names_a_day = bool(named and named.names_the_day and not named.repeat)
    reports, changed = zip(*(_cancelled(context, reminder, on * names_a_day) for reminder in found), strict=True)
    return Outcome("\n".join(reports), changed=changed)


def _require_own_words(context: ToolContext, prompt: str) -> None:
    """A prompt runs as the user's own request, so material cannot be a part of it."""
    if context.spelt_out(prompt)[0] != prompt:
        raise context.refusal("Say in your own words what I am to do then.")


def _cancelled(context: ToolContext, reminder: Reminder, day: str) -> tuple[str, Reminder]:
    if not (day and (repeat := reminder.repeat) and goes_on_after(repeat, reminder.due)):
        report = context.say("Reminder cancelled: {}.", _described(context, reminder))
        return report, replace(reminder, status="cancelled")
    if not finding.due_on(context, day, [replace(reminder, repeat=None)]):
        problem = context.say(
            "“{}” repeats, and I can skip only its next time. Shall I cancel it for good?", reminder.text
        )
        if reminder not in context.chosen:
            raise Refusal(problem, [reminder], awaits=YES)
        return _cancelled(context, reminder, "")
    skipped = replace(reminder, due=next_after(repeat, reminder.due), status="pending")
    return context.say("Skipped once. Next: {}.", _described(context, skipped)), skipped


def _moved(context: ToolContext, reminder: Reminder, when: str, on: str) -> Reminder:
    """Of a repeat on several weekdays, a move to another day takes the place of one day: `on`, or the next."""
    now, zone, old = context.message.at, context.zone, reminder.repeat
    due, repeat, *_ = _moment(when, context, context.say("Nothing was changed."), reminder.due)
    if old and not repeat:
        named = context.moment(on) if on else None
        given_up = zone.wall_clock(named.due if named and named.names_the_day else reminder.due).weekday()
        days = {*old.weekdays} if due.weekday() in old.weekdays else {*old.weekdays, due.weekday()} - {given_up}
        repeat = replace(old, start=due, weekdays=tuple(sorted(days)) if old.weekdays else (), zone=zone.name)
        if len(repeat.weekdays) > 1 and repeat.weekdays != old.weekdays:  # its other days may come first
            repeat = replace(repeat, start=due - timedelta(weeks=repeat.count * (1 + (due - now).days // 7)))
            due = next_after(repeat, now)
    return replace(reminder, due=due, repeat=repeat, status="pending")


def _moment(when: str, context: ToolContext, otherwise: str, current: datetime | None = None) -> Moment:
    """Reads `when` as a time to come, or raises a Refusal that opens with `otherwise`."""
    now = context.message.at
    if not when:
        problem = context.say("When should it ring?")
    elif not (moment := context.moment(when, current)):
        problem = context.say(
            "I cannot read “{}” as a time. Say one such as “Friday at 9” or “in 20 minutes”.", one_line(when, 60)
        )
    elif moment.due <= now:
        problem = context.say("{} has passed. Say another time.", spell_time(moment.due, context.zone, context.locale))
    else:
        return moment
    raise Refusal(f"{otherwise} {problem}", awaits="when")


def _described(context: ToolContext, reminder: Reminder) -> str:
    return described(reminder, context.zone, context.locale)

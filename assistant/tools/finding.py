"""Finds the reminders that a request means: by their subject, by their time, or from the turn before."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

from msgspec.structs import replace

from assistant.base.recurrence import goes_on_after, next_after
from assistant.base.zones import Zone
from assistant.language.times.periods import Period
from assistant.language.times.spans import period_ahead
from assistant.language.voice import is_pronoun
from assistant.memory.readable import Readable
from assistant.tools.calls import YES, Refusal, ToolContext
from assistant.tools.descriptions import described
from assistant.tools.matching import Fit, fitting
from storage.records import Reminder, Repeat, of_kind

ALL = "all"  # opens `which` if the user means every reminder that fits
# How long a reminder that has rung can still be snoozed or moved.
STILL_AT_HAND = timedelta(days=1)
MOST_OPTIONS = 6


def upcoming(memory: Readable) -> list[Reminder]:
    """Lists the live reminders, the next one first."""
    return sorted(memory.live(Reminder), key=lambda reminder: reminder.due)


def meant(context: ToolContext, which: str, on: str = "", *, to_cancel: bool = False) -> list[Reminder]:
    """Returns the reminder that is to be changed, or several if `which` says "all". Asks rather than guess."""
    if context.chosen:
        found, is_sure = [each for each in at_hand(context) if each in context.chosen], True
    else:
        found, is_sure = search(context, which, on)
        # The user may misremember the time of the one that they want moved, but has not asked to lose another.
        is_sure = is_sure and not context.asks_first and not (to_cancel and on and not due_on(context, on, found))
    if not found:
        raise context.refusal("I found no such reminder.")
    if len(found) > 1 and not (context.chosen or (is_sure and _subject(which)[1])):
        question = context.say("Which one do you mean?")
        raise Refusal(numbered(context, question, found[:MOST_OPTIONS]), found[:MOST_OPTIONS], awaits="which")
    if not is_sure:
        # A scheduled prompt's description has quotation marks of its own.
        words = described(replace(found[0], is_prompt=False), context.zone, context.locale)
        question = (
            context.say("Shall I cancel “{}”?", words) if to_cancel else context.say("Shall I change “{}”?", words)
        )
        raise Refusal(question, found, awaits=YES)
    return found


def search(context: ToolContext, which: str, on: str = "") -> Fit[Reminder]:
    """Returns the reminders that fit a subject and a time. If both are given, the time only tells like ones apart."""
    subject, every = _subject(which)
    live = upcoming(context.memory)
    if subject:
        words = context.spelt_out(subject)[0]
        fit = fitting(words, live, every=every or bool(on))
        fit = fit if fit.is_sure else max(fit, fitting(words, at_hand(context)), key=lambda each: each.is_sure)
        if fit.is_sure and (timely := due_on(context, on, fit.records) or fit.records * (not every)):
            return fit._replace(records=timely if every else fitting(words, timely).records)
        return Fit([], False) if fit.is_sure else fit._replace(records=due_on(context, on, fit.records) or fit.records)
    if on or every:
        return Fit(due_on(context, on, live), True)
    mentioned = {record.id for record in of_kind([*context.last.read, *context.last.changed], Reminder)}
    options = at_hand(context)
    return Fit([reminder for reminder in options if reminder.id in mentioned] or options, True)


def due_on(context: ToolContext, on: str, among: Sequence[Reminder]) -> list[Reminder]:
    """Keeps the reminders that ring at the time `on`, or on its days. Keeps none if `on` cannot be read."""
    if not on:
        return list(among)
    now, zone = context.message.at, context.zone
    moment, period = context.moment(on), period_ahead(on, now, zone, context.locale)
    if moment and moment.repeat:
        return [each for each in among if each.repeat and each.repeat.unit == moment.repeat.unit]
    on_the_day = [each for each in among if period and any(times_in(each.due, each.repeat, period, zone))]
    if not (moment and moment.names_the_hour):
        return on_the_day
    candidates = on_the_day if moment.names_the_day else among
    at_the_hour = [each for each in candidates if _on_the_dial(each.due, zone) == _on_the_dial(moment.due, zone)]
    # "Tonight" names an hour only loosely.
    return at_the_hour or on_the_day * (not any(map(str.isdigit, on)))


def times_in(first: datetime, repeat: Repeat | None, period: Period, zone: Zone) -> Iterator[datetime]:
    """Yields the times in `period` of something that is next due at `first`. A day has at most one."""
    due, day = first, period.first
    while True:
        if (shown := zone.wall_clock(due).date()) > period.last:
            return
        if shown >= day:
            yield due
            day = shown + timedelta(1)
        before = zone.moments_at(datetime.combine(day, time()))[0] - timedelta(seconds=1)
        if not (repeat and goes_on_after(repeat, before)):
            return
        due = next_after(repeat, before)


def at_hand(context: ToolContext) -> list[Reminder]:
    """Lists the reminders that can be changed: the live ones, and any that have just rung."""
    done = (each for each in context.memory.all(Reminder) if each.status == "done")
    return [*upcoming(context.memory), *(each for each in done if has_just_rung(each, context.message.at))]


def has_just_rung(reminder: Reminder, now: datetime) -> bool:
    if reminder.is_prompt:
        return False
    if reminder.status != "done" and reminder.due <= now:
        return True
    return bool(reminder.seen_at and now - reminder.seen_at < STILL_AT_HAND)


def numbered(context: ToolContext, heading: str, reminders: Sequence[Reminder]) -> str:
    lines = (f"{place}. {described(each, context.zone, context.locale)}" for place, each in enumerate(reminders, 1))
    return "\n".join([heading, *lines])


def _subject(which: str) -> tuple[str, bool]:
    """Returns the words that name a subject, if any do, and whether every reminder that fits is meant."""
    first, _, rest = which.partition(" ")
    subject = rest if first == ALL else which
    return "" if is_pronoun(subject) else subject, first == ALL


def _on_the_dial(moment: datetime, zone: Zone) -> tuple[int, int]:
    shown = zone.wall_clock(moment)
    return shown.hour % 12, shown.minute

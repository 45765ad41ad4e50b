"""Offers a reminder of an appointment that the user mentions."""

from datetime import date, timedelta

from assistant.language.locale import Locale
from assistant.language.plans import plans_in
from assistant.language.slips import draws_a_contrast
from assistant.language.times.dates import days_named
from assistant.tools.calls import Call, ToolContext
from assistant.tools.finding import upcoming
from assistant.tools.matching import fitting
from assistant.tools.registry import call_of
from storage.records import Message

AHEAD = timedelta(hours=1)


def offer_for(message: Message, context: ToolContext) -> Call | None:
    """Returns the call that would set the reminder: an hour ahead, or in the morning if no hour was named."""
    if draws_a_contrast(message.text) and not days_named(message.text, message.at.date()):
        return None  # "the 21st not the 14th" is in a month that was named before
    for what, moment in plans_in(message, context.parser, context.zone):
        start = context.zone.wall_clock(moment.due)
        rings = moment.due - AHEAD * moment.names_the_hour
        same_day = [
            each for each in upcoming(context.memory) if context.zone.wall_clock(each.due).date() == start.date()
        ]
        if not moment.repeat and rings > context.message.at and not fitting(what, same_day).is_sure:
            text = f"{what} ({start:%H:%M})" if moment.names_the_hour else what
            return call_of("remind", what=text, when=f"{context.zone.wall_clock(rings):%Y-%m-%d at %H:%M}")
    return None


def spell_offer(offer: Call, locale: Locale) -> str:
    what, when = offer.arguments
    day, _, hour = when.partition(" at ")
    spelt = locale.say("{} at {}", locale.weekday_and_day(date.fromisoformat(day)), hour)
    return locale.say("Shall I remind you? {}", locale.say("{}, on {}", what, spelt))

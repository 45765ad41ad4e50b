"""The tool that tells the time."""

from assistant.base.clock import spell_day
from assistant.tools.calls import Outcome, ToolContext


def clock(context: ToolContext) -> Outcome:
    shown = context.zone.wall_clock(context.message.at)
    report = context.say("It is {} on {}.", f"{shown:%H:%M}", context.locale.weekday_and_day(shown))
    return Outcome(report, spell_day(shown))

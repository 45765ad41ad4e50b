"""The tool that tells the time."""

from functools import cache
from zoneinfo import available_timezones

import babel
from babel.core import get_global

from assistant.base.clock import spell_day
from assistant.base.zones import Zone
from assistant.language.folding import folded
from assistant.tools.calls import Outcome, ToolContext


def clock(context: ToolContext, place: str = "") -> Outcome:
    name = _zones_by_place(context.locale.language).get(folded(place).removeprefix("the "))
    if place and not name:
        raise context.refusal("I do not know the time zone there. Ask me for the time in a large city nearby.")
    shown = (Zone(name) if name else context.zone).wall_clock(context.message.at)
    report = context.say("It is {} on {}.", f"{shown:%H:%M}", context.locale.weekday_and_day(shown))
    return Outcome(f"{report} ({name})" if name else report, spell_day(shown))


@cache
def _zones_by_place(language: str) -> dict[str, str]:
    """Has each city that a zone is named after, and each country with a single zone."""
    locale, known, zones = babel.Locale(language), available_timezones(), dict[str, str]()
    for country, names in get_global("territory_zones").items():
        own = [name for name in names if name in known and not name.startswith("Etc/")]
        for name in own:
            cities = name.rpartition("/")[2].replace("_", " "), locale.time_zones.get(name, {}).get("city")
            zones |= {folded(city): name for city in cities if city}
        if len(own) == 1 and country in locale.territories:
            zones[folded(locale.territories[country])] = own[0]
    return zones

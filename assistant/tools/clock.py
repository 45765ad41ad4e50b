"""The tool that tells the time."""

from functools import cache
from zoneinfo import available_timezones

import babel
from babel.core import get_global

from assistant.base.clock import spell_day
from assistant.base.zones import Zone
from assistant.language.folding import folded
from assistant.tools.calls import Outcome, ToolContext

ARTICLE_LETTERS = 3


def clock(context: ToolContext, place: str = "") -> Outcome:
    name = _zone_of(place, context) if place else None
    shown = (Zone(name) if name else context.zone).wall_clock(context.message.at)
    report = context.say("It is {} on {}.", f"{shown:%H:%M}", context.locale.weekday_and_day(shown))
    return Outcome(f"{report} ({name})" if name else report, spell_day(shown))


def _zone_of(place: str, context: ToolContext) -> str:
    """Refuses a place that is unknown, or whose zones show different times."""
    zones, words = _zones_by_place(context.locale.language), folded(place).split()
    has_an_article = words[1:] and len(words[0]) <= ARTICLE_LETTERS
    named = zones.get(" ".join(words)) or (zones.get(" ".join(words[1:]), []) if has_an_article else [])
    if len({Zone(name).wall_clock(context.message.at) for name in named}) != 1:
        raise context.refusal("I do not know the time zone there. Ask me for the time in a capital or a country.")
    return named[0]


@cache
def _zones_by_place(language: str) -> dict[str, list[str]]:
    """Has each city that a zone is named after, and each country with its zones."""
    locale, known = babel.Locale(language), available_timezones()
    zones = {"utc": ["UTC"], "gmt": ["GMT"], "uk": ["Europe/London"]}
    for country, names in get_global("territory_zones").items():
        own = [name for name in names if name in known and not name.startswith("Etc/")]
        for name in own:
            cities = name.rpartition("/")[2].replace("_", " "), locale.time_zones.get(name, {}).get("city")
            zones |= {folded(city): [name] for city in cities if city}
        if own and country in locale.territories:
            zones[folded(locale.territories[country])] = own
    return zones

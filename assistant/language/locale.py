"""What Dormouse knows of each language that it takes requests in. The files in `locales/` hold the words."""

import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

from babel.dates import format_date, get_day_names

from assistant.base.clock import spell_day

LANGUAGES = ("en", "de", "es", "fr", "it", "pt")


@dataclass(frozen=True)
class Locale:
    language: str = "en"

    def say(self, english: str, *values: object) -> str:
        """Translates a sentence of Dormouse's own, and puts `values` in its braces."""
        return self.table("replies").get(english, english).format(*values)

    def day(self, day: date) -> str:
        return spell_day(day) if self == ENGLISH else format_date(day, "long", self.language)

    def weekday_and_day(self, day: date) -> str:
        return f"{day:%A} {spell_day(day)}" if self == ENGLISH else format_date(day, "full", self.language)

    def weekday(self, number: int) -> str:
        return str(get_day_names(locale=self.language)[number])

    def table(self, name: str) -> dict[str, str]:
        return _tables(self.language).get(name, {})


ENGLISH = Locale()


@cache
def _tables(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files("assistant.language") / "locales" / f"{language}.toml").read_text(encoding="utf-8"))

"""What Dormouse knows of each language that it takes requests in.

`locales/` holds each language's words for times, and `translations/` its other words and Dormouse's own sentences.
"""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

import babel
from babel.dates import format_date, get_day_names

from assistant.base.clock import spell_day
from assistant.language.folding import folded

LANGUAGES = ("en", "de", "es", "fr", "it", "pt")


@dataclass(frozen=True)
class Locale:
    language: str = "en"

    @property
    def name(self) -> str:
        """The language's name in English."""
        return str(babel.Locale(self.language).english_name)

    def say(self, english: str, *values: object) -> str:
        """Translates a sentence of Dormouse's own, and puts `values` in its braces."""
        return _file("translations", self.language).get("replies", {}).get(english, english).format(*values)

    def day(self, day: date) -> str:
        return spell_day(day) if self == ENGLISH else format_date(day, "long", self.language)

    def weekday_and_day(self, day: date) -> str:
        return f"{day:%A} {spell_day(day)}" if self == ENGLISH else format_date(day, "full", self.language)

    def weekday(self, number: int) -> str:
        return str(get_day_names(locale=self.language)[number])

    def table(self, name: str) -> dict[str, str]:
        return (_file("locales", self.language) | _file("translations", self.language)).get(name, {})


ENGLISH = Locale()


@cache
def in_any_language(entry: str) -> frozenset[str]:
    """Returns the words that the languages have for an entry of their `[words]`, with their accents and without."""
    lists = (Locale(language).table("words").get(entry, "") for language in LANGUAGES)
    return frozenset(form for words in lists for word in words.split(", ") if word for form in (word, folded(word)))


def holds_any(text: str, entry: str) -> bool:
    """Whether `text` holds one of the single words that some language has for an entry of its `[words]`."""
    return not in_any_language(entry).isdisjoint(re.findall(r"\w+", text.lower()))


@cache
def _file(folder: str, language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files("assistant.language") / folder / f"{language}.toml").read_text(encoding="utf-8"))

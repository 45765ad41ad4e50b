"""Finds the amounts in a sentence, each with its unit: "£60", "a week and a half", "3 years and 9 months"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from typing import Literal

from assistant.language.cues import key_terms
from assistant.language.locale import ENGLISH, Locale
from assistant.language.sums import in_english, without_thousands
from assistant.language.times.dates import mentions
from storage.records import Span

Kind = Literal["money", "time", "percent", "measure", "rank", "plain"]

DAYS_IN = {
    "second": Fraction(1, 86400),
    "minute": Fraction(1, 1440),
    "hour": Fraction(1, 24),
    "day": Fraction(1),
    "week": Fraction(7),
    "month": Fraction(1461, 48),
    "year": Fraction(1461, 4),
}
# Each unit that people mix in one sum, with what it measures and its size.
MEASURES = {
    "km": ("length", Fraction(1000)),
    "m": ("length", Fraction(1)),
    "cm": ("length", Fraction(1, 100)),
    "mile": ("length", Fraction("1609.344")),
    "kg": ("mass", Fraction(1000)),
    "g": ("mass", Fraction(1)),
    "mg": ("mass", Fraction(1, 1000)),
    "pound": ("mass", Fraction("453.59237")),
    "litre": ("volume", Fraction(1000)),
    "ml": ("volume", Fraction(1)),
}
CURRENCIES = "$£€¥₹"
_SPELLINGS = {
    "$": "dollar buck usd",
    "£": "quid gbp",
    "€": "euro eur",
    "minute": "min",
    "hour": "hr h",
    "week": "wk",
    "year": "yr",
    "km": "k kilometre kilometer",
    "m": "metre meter",
    "mile": "mi",
    "kg": "kilo kilogram",
    "g": "gram",
    "pound": "lb",
    "litre": "l liter",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_UNITS |= {unit: unit for unit in (*DAYS_IN, *MEASURES, *CURRENCIES, "%")}
_TIME = "|".join(DAYS_IN)
_IN_DIGITS: dict[str, str | Callable[[re.Match[str]], str]] = {
    rf"\bhalf an? (?=(?:{_TIME})\b)": "0.5 ",
    rf"\ban? (?=(?:{_TIME}) and a half\b)|(?<=\bfor )an? (?=(?:{_TIME})\b)|(?<=took )an? (?=(?:{_TIME})\b)": "1 ",
    rf"\b(?:an?|about an?) (?=(?:{_TIME})(?: ago|-long)\b)|(?<=\bthe past )(?=(?:{_TIME})\b)": "1 ",
    r"\b(\d+) and a half\b": r"\1.5",
    r"\b(\d+) (\w+) and a half\b": r"\1.5 \2",
    rf"\b(?:a )?couple(?: of)? (?=(?:{_TIME})s\b)": "~2 ",
    rf"\b(?:a few|few|several) (?=(?:{_TIME})s\b)": "~3 ",
    r"\btwice\b": "2 times",
    rf"(?<=[{CURRENCIES}])([\d.]+)m\b": r"\1 million",
    rf"(?<=[{CURRENCIES}])([\d.]+)bn\b": r"\1 billion",
    r"(?<![\d.£])(\d\d)p\b": r"£0.\1",
    r"(?<![\w.])(?=\.\d)": "0",
    r"(?<!at )\b(\d\d?) ?h ?(\d\d)\b(?! ?m)": r"\1 hours \2 minutes",
    r"\b(costs?|paid|spent|earned|saved)( \w+)? (\d+(?:\.\d+)?)k\b": lambda found: (
        f"{found[1]}{found[2] or ''} {float(found[3]) * 1000:.0f}"
    ),
}
_FOR_A_SUM: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?<!and a )\bhalf an? ": "0.5 ",
    r"\b(\d{1,6}(?:\.\d+)?)(?:k| grand)\b": lambda found: f"{float(found[1]) * 1000:.0f}",
    # Only as a rate, since "30c" alone is likelier to be a temperature.
    r"(?<![\d.])(\d\d?)(?: ?(?:cents?\b|pence\b|¢)|[cp](?= (?:each|an?|per)\b))": lambda found: f"0.{found[1]:0>2}",
}
_QUANTITY = re.compile(
    rf"(?P<sign>[{CURRENCIES}] ?|(?<![\w.:/])~?)(?P<number>\d{{1,12}}(?:\.\d{{1,6}})?)"
    r"(?![\d:/]|\.\d| ?[ap]\.?m\b|(?<=0)'?s\b)"
    rf"(?:(?P<rank>st|nd|rd|th)\b|(?P<scale>(?<=\d)k\b| (?:million|billion)\b))?"
    rf"(?:[ -]?(?P<unit>[%{CURRENCIES}](?!\d)|[^\W\d_]+))?",
    re.IGNORECASE,
)
_SCALES = {"k": 10**3, "million": 10**6, "billion": 10**9}
_YEAR = re.compile(r"(?:19|20)\d\d")
_BEFORE_A_PRICE = re.compile(r"\b(?:costs?|paid|spent|earned|saved|was|is)(?: me| about)? $", re.IGNORECASE)
_ANY_DAY = date(2024, 6, 12)


@dataclass(frozen=True)
class Quantity:
    value: Fraction
    kind: Kind
    unit: str = ""  # of a plain number, the word after it
    span: Span = (0, 0)
    is_rough: bool = False  # as "a few months" is

    @property
    def names_a_thing(self) -> bool:
        """Whether a plain number counts something, as in "3 tins", and so is no price or age."""
        return self.kind == "plain" and bool(key_terms(self.unit))

    def in_unit(self, unit: str) -> Fraction | None:
        """Returns the value in another unit, or None if the two cannot be compared. A bare number takes any unit."""
        if unit == self.unit or self.kind in ("plain", "rank"):
            return self.value
        if self.unit in DAYS_IN and unit in DAYS_IN:
            return self.value * DAYS_IN[self.unit] / DAYS_IN[unit]
        if self.unit in MEASURES and unit in MEASURES and MEASURES[self.unit][0] == MEASURES[unit][0]:
            return self.value * MEASURES[self.unit][1] / MEASURES[unit][1]
        return self.value if (self.unit, unit) == ("pound", "£") else None


def in_figures(sentence: str, locale: Locale = ENGLISH) -> str:
    """Returns `sentence` with its amounts in digits and its units in English. `quantities` reads that form."""
    text = without_thousands(in_english(sentence, locale))
    for wording, digits in _IN_DIGITS.items():
        text = re.sub(wording, digits, text, flags=re.IGNORECASE)
    return text


def as_plain_numbers(sentence: str) -> str:
    """Like `in_figures`, but for a sum, where "1.5k" is 1500, "65c each" is 0.65 and half of anything is 0.5."""
    text = without_thousands(sentence)
    for wording, digits in _FOR_A_SUM.items():
        text = re.sub(wording, digits, text, flags=re.IGNORECASE)
    return in_figures(text)


def unit_named(word: str) -> str | None:
    return _UNITS.get(word.lower()) or _UNITS.get(word.lower().removesuffix("s"))


def kind_of(unit: str) -> Kind:
    if unit in MEASURES:
        return "measure"
    return "time" if unit in DAYS_IN else "percent" if unit == "%" else "money" if unit in set(CURRENCIES) else "plain"


def quantities(text: str, with_dates: bool = False) -> list[Quantity]:
    """Returns the amounts in a text that is `in_figures`. A date is none, nor "3 days ago" unless `with_dates`."""
    dates = [] if with_dates else [mention.span for mention in mentions(text, _ANY_DAY)]
    found: list[Quantity] = []
    for quantity in _each(text):
        if any(start <= quantity.span[0] < end for start, end in dates):
            continue
        if found and (joined := _joined(found[-1], quantity, text)):
            found[-1] = joined
        else:
            found.append(quantity)
    return found


def _each(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        sign, word, scale = found["sign"].strip(), found["unit"] or "", (found["scale"] or "").strip().lower()
        value, unit, end = Fraction(found["number"]), unit_named(word), found.end()
        if sign.strip("~"):
            unit, end = sign, found.end("scale" if scale else "number")
        if scale == "k" and not (unit and kind_of(unit) == "money"):  # "ran 6k"
            unit, end = "km", found.end("scale")
        else:
            value *= _SCALES.get(scale, 1)
        span = found.start(), end
        if found["rank"]:
            yield Quantity(value, "rank", word.lower(), span)
        elif unit:
            yield Quantity(value, kind_of(unit), unit, span, sign == "~")
        elif not _YEAR.fullmatch(found["number"]) or _BEFORE_A_PRICE.search(text, 0, found.start()):
            yield Quantity(value, "plain", word.lower(), span)


def _joined(first: Quantity, second: Quantity, text: str) -> Quantity | None:
    """Reads "3 years and 9 months" as one length of time."""
    if not first.kind == second.kind == "time" or DAYS_IN[first.unit] <= DAYS_IN[second.unit]:
        return None
    if text[first.span[1] : second.span[0]].strip(" ,") not in ("", "and"):
        return None
    value = first.value * DAYS_IN[first.unit] / DAYS_IN[second.unit] + second.value
    return replace(second, value=value, span=(first.span[0], second.span[1]))

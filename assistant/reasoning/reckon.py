"""Does the sums, on amounts and on days, and spells their results."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction

from babel.units import format_unit
from dateutil.relativedelta import relativedelta

from assistant.language.locale import Locale
from assistant.language.quantities import CURRENCIES, DAYS_IN, Quantity, in_figures, kind_of, unit_named
from assistant.language.sums import in_local_notation

# The longest spans that are given in days, in weeks and in months, unless a unit was asked for.
LONGEST_IN = {"day": 60, "week": 120, "month": 730}
_UNIT_ASKED = re.compile(r"(?i)\b(?:how many|number of|in) (?:\w+ )??(\w+s|km|kg)\b")


def unit_asked(question: str, locale: Locale) -> str | None:
    """Returns the unit in "how many hours" or "in weeks"."""
    words = (found[1] for found in _UNIT_ASKED.finditer(in_figures(question, locale)))
    return next(filter(None, map(unit_named, words)), None)


def in_one_unit(amounts: Sequence[Quantity], asked: str | None) -> list[Quantity] | None:
    """Returns the amounts in the unit that was asked for, or else in one of theirs. None if they do not mix."""
    own = [amount.unit for amount in amounts if amount.kind not in ("plain", "rank")]
    own.sort(key=lambda unit: (unit not in set(CURRENCIES), DAYS_IN.get(unit, 0)))
    for unit in filter(None, [asked, *own[:1]]):
        values = [amount.in_unit(unit) for amount in amounts]
        if None not in values:
            return [Quantity(value or Fraction(0), kind_of(unit), unit) for value in values]
    return None if own else [Quantity(amount.value, "plain") for amount in amounts]


def total(amounts: Sequence[Quantity]) -> Quantity:
    return replace(amounts[0], value=sum((amount.value for amount in amounts), Fraction(0)))


def average(amounts: Sequence[Quantity]) -> Quantity:
    return replace(amounts[0], value=total(amounts).value / len(amounts))


def difference(one: Quantity, other: Quantity) -> Quantity:
    return replace(one, value=abs(one.value - other.value))


def share(part: Quantity, whole: Quantity) -> Quantity | None:
    return Quantity(100 * part.value / whole.value, "percent", "%") if whole.value else None


def span(one: date, other: date, unit: str | None) -> tuple[Quantity, bool]:
    """Returns the time between two days in whole units, and whether that is exact."""
    first, last = sorted((one, other))
    days = (last - first).days
    if unit not in ("day", "week", "month", "year"):
        unit = next((name for name, longest in LONGEST_IN.items() if days <= longest), "year")
    count = math.floor(days / DAYS_IN[unit] + Fraction(1, 2))
    if not count and days:
        return span(one, other, "day")
    is_exact = first + relativedelta(**{f"{unit}s": count}) == last  # type: ignore[arg-type]
    return Quantity(Fraction(count), "time", unit), is_exact


def spell(amount: Quantity, locale: Locale) -> str:
    value, unit = amount.value, amount.unit
    is_money = amount.kind == "money"
    digits = f"{float(value):,.2f}"
    number = in_local_notation(digits.removesuffix(".00") if is_money else digits.rstrip("0").rstrip("."), locale)
    if amount.kind == "time":
        return str(format_unit(round(float(value), 2), f"duration-{unit}", locale=locale.language))
    if amount.kind == "measure":
        return f"{number} {unit}{'s' * (len(unit) > 2 and value != 1)}"
    return f"{unit}{number}" if is_money else f"{number}{'%' * (amount.kind == 'percent')}"

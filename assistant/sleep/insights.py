"""Works out what several facts show together, though nobody said so. Code does it, since a small model only echoes."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from assistant.answers.foods import concerns_food
from assistant.language.attributes import LIMITS_ON_FOOD
from assistant.language.cues import key_terms
from assistant.language.detection import locale_of
from assistant.language.locale import Locale
from assistant.language.numbers import DIGITS, numbers, with_digits
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates
from assistant.memory.facts import is_over
from storage.records import ME, Fact

LEAST_OCCASIONS, MOST_OCCASIONS = 3, 30
DAYS_AHEAD = timedelta(days=31)
ISO_DAY = len("2025-04-03")

_AMOUNT = re.compile(rf"(?P<sign>[$£€])?(?P<number>{DIGITS.pattern}) ?(?P<unit>[^\W\d]+)?")


class Finding(NamedTuple):
    topic: str
    text: str
    facts: Sequence[Fact]  # the current facts that it rests on, and lapses with
    past: Sequence[Fact] = ()  # the past facts that it quotes


def findings(current: Sequence[Fact], past: Sequence[Fact], today: date) -> Iterator[Finding]:
    """Both lists hold the user's own facts that were ever true, oldest first."""
    yield from _routines(current)
    yield from _shifts(current, past)
    coming = [fact for fact in current if _is_coming(fact, today)]
    yield from _full_days(coming)
    yield from _guests(coming, current)


def _routines(facts: Sequence[Fact]) -> Iterator[Finding]:
    """Counts the occasions of one kind of event, and adds up their amounts."""
    kinds = defaultdict(list)
    for fact in facts:
        if fact.slot and fact.subject == ME and is_over(fact):
            kinds[fact.slot].append(fact)
    for slot, happened in kinds.items():
        # One message may give two facts of one occasion, of which the one with the amount counts.
        by_message = {fact.sources[0]: fact for fact in sorted(happened, key=lambda fact: bool(_amount_in(fact)))}
        events = sorted(by_message.values(), key=_day_of)[-MOST_OCCASIONS:]
        days = [_day_of(fact) for fact in events]
        amounts = [_amount_in(fact) for fact in events]
        units = {amount[1] if amount else None for amount in amounts}
        has_one_unit = len(units) == 1 and all(units)
        # A model's topic may be as wide as "health", so the events must also have a word or a unit in common.
        if len(set(days)) < LEAST_OCCASIONS or not (has_one_unit or set.intersection(*map(_words_of, events))):
            continue
        locale = locale_of(events[-1].text)
        first, last = locale.day(days[0]), locale.day(days[-1])
        parts = [locale.say("{}: {} times from {} to {}.", slot.capitalize(), len(days), first, last)]
        if has_one_unit:
            total = sum(amount[0] for amount in amounts if amount)
            parts.append(locale.say("That makes {} in all.", _spell(total, str(units.pop()))))
        if len({day.weekday() for day in days}) == 1:
            parts.append(locale.say("Each was a {}.", locale.weekday(days[0].weekday())))
        yield Finding(slot, " ".join(parts), events)


def _shifts(current: Sequence[Fact], past: Sequence[Fact]) -> Iterator[Finding]:
    """Says by how much an amount or a date has changed."""
    before = {fact.replaced_by: fact for fact in past}
    for new in current:
        if not (old := before.get(new.id)):
            continue
        locale, was, now = locale_of(new.text), _amount_in(old), _amount_in(new)
        if old.when and new.when and len(old.when) == len(new.when) == ISO_DAY and not is_over(new):
            days = (_day_of(new) - _day_of(old)).days
            if abs(days) > 1 and _day_of(old) > old.at.date():
                yield Finding(new.slot or new.attribute, _moved(new, days, locale), [new], [old])
        elif (
            was and now and was[1] == now[1] and was[0] and was[0] != now[0] and new.attribute in ("money", "dwelling")
        ):
            change = f"{(now[0] - was[0]) / was[0]:+.0%}"
            text = locale.say(
                "“{}” That is {} against the {} of {}.", new.text, change, _spell(*was), locale.day(old.at.date())
            )
            yield Finding(new.slot or new.attribute, text, [new], [old])


def _moved(fact: Fact, days: int, locale: Locale) -> str:
    if days > 0:
        return locale.say("“{}” That is {} days later than it was to be.", fact.text, days)
    return locale.say("“{}” That is {} days earlier than it was to be.", fact.text, -days)


def _full_days(coming: Sequence[Fact]) -> Iterator[Finding]:
    for one, other in itertools.combinations(coming, 2):
        is_apart = set(one.sources).isdisjoint(other.sources) and _words_of(one).isdisjoint(_words_of(other))
        if one.when == other.when and is_apart:
            locale = locale_of(other.text)
            day = locale.weekday_and_day(_day_of(one))
            yield Finding(
                "events", locale.say("Two things fall on {}: “{}” “{}”", day, one.text, other.text), [one, other]
            )


def _guests(coming: Sequence[Fact], facts: Sequence[Fact]) -> Iterator[Finding]:
    """Joins a plan that involves somebody with what they cannot eat."""
    limits: Mapping[str, Fact] = {
        fact.subject: fact for fact in facts if fact.attribute in LIMITS_ON_FOOD and concerns_food(fact.text)
    }
    for person, limit in limits.items():
        for plan in [
            fact for fact in coming if person != ME and person in (fact.subject, *fact.mentions) and fact != limit
        ][:1]:
            locale = locale_of(plan.text)
            day = locale.day(_day_of(plan))
            yield Finding(
                "people", locale.say("For {}: “{}” Mind the food: “{}”", day, plan.text, limit.text), [plan, limit]
            )


def _is_coming(fact: Fact, today: date) -> bool:
    is_dated = len(fact.when or "") == ISO_DAY and fact.stance not in ("wish", "ended")
    return is_dated and fact.at.date() < _day_of(fact) and today <= _day_of(fact) <= today + DAYS_AHEAD


def _day_of(fact: Fact) -> date:
    return date.fromisoformat(fact.when) if fact.when and len(fact.when) == ISO_DAY else (fact.since or fact.at).date()


def _words_of(fact: Fact) -> set[str]:
    return key_terms(without_dates(fact.text))


def _amount_in(fact: Fact) -> tuple[Decimal, str] | None:
    """Returns the one number in a fact, with its currency or unit. A time of day is no amount."""
    locale = locale_of(fact.text)
    found = list(_AMOUNT.finditer(with_digits(without_dates(fact.text), locale)))
    if len(found) != 1 or ":" in found[0][0] or (unit := found[0]["unit"] or "").lower() in ("am", "pm"):
        return None
    [value] = numbers(found[0]["number"])
    return (Decimal(value), found[0]["sign"] or (unit if terms(unit) else "")) if value.count(".") <= 1 else None


def _spell(value: Decimal | int, unit: str) -> str:
    return f"{unit}{value}" if unit in tuple("$£€") else f"{value} {unit}".strip()

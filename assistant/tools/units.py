"""Converts between units, with Pint."""

import re
from fractions import Fraction
from functools import cache
from typing import Any

from assistant.tools.arithmetic import NUMBER, spell_number, without_thousands
from assistant.tools.calls import Outcome

DIGITS = 6
_UNIT = r"[A-Za-z°]+(?:[ /][A-Za-z]+){0,3}?"
_FORMS = (
    re.compile(rf"(?P<amount>\d/[1-9]|{NUMBER}) ?(?P<given>{_UNIT}) (?:in|to|into|as) (?P<wanted>{_UNIT})"),
    re.compile(
        rf"(?i:how many) (?P<wanted>{_UNIT}) (?:(?:are |is )?(?:there )?in|is|are) "
        rf"(?P<amount>{NUMBER}|an? |one ) ?(?P<given>{_UNIT})"
    ),
)
_TEMPERATURE = re.compile(r"(?:°|deg(?:rees?)? ?)?(?:(c)(?:elsius|entigrade)?|(f)(?:ahrenheit)?)", re.IGNORECASE)
_SPELLINGS = {"kilo": "kg", "kilos": "kg", "fl oz": "floz", "kmh": "kph", "km/h": "kph"}
_SPELLINGS |= {"ml": "ml", "mg": "mg", "g": "g", "km": "km", "m": "m", "kb": "kB", "mb": "MB", "gb": "GB", "tb": "TB"}
_SPELLINGS |= dict.fromkeys(["calorie", "calories"], "kcal")  # as on a packet of food
# Pint takes these as American, and they differ elsewhere.
_AMERICAN = {"pint", "quart", "gallon", "cup", "fluid_ounce", "ton"}


def conversion(question: str) -> Outcome | None:
    """Answers a question such as "5 km in miles". Returns None unless both units are known, and of one kind."""
    if not (found := next(filter(None, (form.fullmatch(without_thousands(question)) for form in _FORMS)), None)):
        return None
    amount = 1.0 if found["amount"][0].isalpha() else float(Fraction(found["amount"]))
    given, wanted = _unit(found["given"]), _unit(found["wanted"])
    if given is None or wanted is None or not given.is_compatible_with(wanted):
        return None
    result = _registry().Quantity(amount, given).to(wanted).magnitude
    value = f"{spell_number(round(result, 12), DIGITS)} {found['wanted']}"
    caveat = " (US measures; say “imperial pints” for the others)" * bool(_AMERICAN & {str(given), str(wanted)})
    return Outcome(f"{spell_number(amount)} {found['given']} = {value}{caveat}", value)


def _unit(words: str) -> Any:
    """Returns the Pint unit that `words` name, or None."""
    if words.lower() in ("am", "pm"):  # times of day, not attometres or picometres
        return None
    if scale := _TEMPERATURE.fullmatch(words):
        words = f"deg{(scale[1] or scale[2]).upper()}"
    words = _SPELLINGS.get(words.lower(), words)
    for spelling in (words.lower().replace(" ", "_"), words) if " " in words else (words, words.lower()):
        try:
            return _registry().parse_units(spelling)
        except Exception:  # noqa: BLE001 (Pint's parser raises errors of many kinds)
            continue
    return None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()

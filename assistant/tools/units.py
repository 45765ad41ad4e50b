"""Converts between units, with Pint."""

import itertools
from fractions import Fraction

from assistant.language.sums import CONVERSIONS, without_thousands
from assistant.tools.arithmetic import spell_number
from assistant.tools.calls import Outcome
from assistant.tools.unit_names import readings_of, registry, spell_unit

DIGITS = 6
# Pint takes these as American, and they differ elsewhere.
_AMERICAN = {"pint", "quart", "gallon", "cup", "fluid_ounce", "ton"}


def conversion(question: str) -> Outcome | None:
    """Answers a question such as "5 km in miles". Returns None unless both units are known, and of one kind."""
    if not (found := next(filter(None, (form.fullmatch(without_thousands(question)) for form in CONVERSIONS)), None)):
        return None
    amount = 1.0 if found["amount"][0].isalpha() else float(Fraction(found["amount"]))
    pairs = itertools.product(readings_of(found["given"]), readings_of(found["wanted"]))
    if not (pair := next((pair for pair in pairs if pair[0].unit.is_compatible_with(pair[1].unit)), None)):
        return None
    given, wanted = (reading.unit for reading in pair)
    try:
        result = registry().Quantity(amount, given).to(wanted).magnitude
    except TypeError:  # as for °C/s, since a scale with an offset cannot be divided
        return None
    if given.is_compatible_with("kelvin"):  # the scales' offsets leave a speck where there should be 0
        result = round(result, 10) + 0.0
    value = f"{spell_number(result, DIGITS)} {found['wanted']}"
    read = dict(zip((found["given"], found["wanted"]), pair, strict=True))
    guesses = [f"{words} read as {spell_unit(reading.unit)}" for words, reading in read.items() if reading.is_a_guess]
    caveat = f" ({', '.join(guesses)})" * bool(guesses)
    caveat += " (US measures; say “imperial pints” for the others)" * bool(_AMERICAN & {str(given), str(wanted)})
    return Outcome(f"{spell_number(amount)} {found['given']} = {value}{caveat}", value)

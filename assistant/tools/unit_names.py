"""Works out which units a spelling may name. Case counts: Mb is not MB, and mW is not MW."""

import itertools
import re
from functools import cache
from typing import Any, NamedTuple

_TEMPERATURE = re.compile(r"(?:°|deg(?:rees?)? ?)?(?:(c)(?:elsius|entigrade)?|(f)(?:ahrenheit)?)", re.IGNORECASE)
# Where case does not decide between milli and mega, the first is the likelier.
_SMALL = {"": "", "n": "nano", "u": "micro", "m": "milli", "c": "centi", "k": "kilo", "M": "mega", "G": "giga"}
_LARGE = {"": "", "k": "kilo", "M": "mega", "G": "giga", "T": "tera", "m": "milli"}
_OF_DATA = {"": "", "k": "kilo", "K": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"}
_OF_DATA |= {"Ki": "kibi", "Mi": "mebi", "Gi": "gibi", "Ti": "tebi"}
_FAMILIES = (
    (_SMALL, {"m": "meter", "g": "gram", "l": "liter", "L": "liter", "s": "second", "bar": "bar"}),
    (_SMALL, {"W": "watt", "V": "volt", "A": "ampere", "Ah": "ampere_hour", "N": "newton"}),
    (_LARGE, {"Wh": "watt_hour", "J": "joule", "Hz": "hertz", "Pa": "pascal", "eV": "electron_volt"}),
    (_OF_DATA, {"B": "byte", "b": "bit", "bps": "bit/second", "Bps": "byte/second"}),
    (_OF_DATA, {"bit": "bit", "bits": "bit", "byte": "byte", "bytes": "byte"}),
)
# Pint knows these too, but beside rare units that would win: its Mb is a megabarn, and its MG a megagauss.
_SYMBOLS = {
    prefix + symbol: scale + name
    for prefixes, units in _FAMILIES
    for symbol, name in units.items()
    for prefix, scale in prefixes.items()
} | {"Cal": "kilocalorie"}
_SYNONYMS = {"kilo": "kg", "kilos": "kg", "fl oz": "floz", "kmh": "kph"}
# People mean different units by these, so the reply always says how they were read.
_DOUBTFUL = {
    "kb": ["kilobyte"],
    "mb": ["megabyte", "millibar"],
    "ML": ["megaliter"],
    "mt": ["metric_ton"],
    "cal": ["calorie"],
    "CAL": ["kilocalorie"],
}
_ON_A_PACKET = ("calorie", "calories")


class Reading(NamedTuple):
    unit: Any
    is_a_guess: bool = False


def readings_of(words: str) -> list[Reading]:
    """Lists the Pint units that `words` may name, the likeliest first."""
    if "/" in words:
        pairs = itertools.product(*map(readings_of, words.split("/", 1)))
        return [Reading(top.unit / bottom.unit, top.is_a_guess or bottom.is_a_guess) for top, bottom in pairs]
    lower = words.lower()
    if lower in ("am", "pm"):  # times of day, not attometres or picometres
        return []
    if scale := _TEMPERATURE.fullmatch(words):
        return [Reading(_parsed(f"deg{(scale[1] or scale[2]).upper()}"))]
    if doubtful := ["kilocalorie"] if lower in _ON_A_PACKET else _DOUBTFUL.get(words):
        return [Reading(_parsed(name), is_a_guess=True) for name in doubtful]
    if words in _SYMBOLS:
        return [Reading(_parsed(_SYMBOLS[words]))]
    in_another_case = [name for symbol, name in _SYMBOLS.items() if symbol.lower() == lower]
    joined = _SYNONYMS.get(lower) or (lower.replace(" ", "_") if " " in words else words)
    parsed = map(_parsed, [*in_another_case, joined, words, lower])
    units = list(dict.fromkeys(unit for unit in parsed if unit is not None))
    return [Reading(unit, len(units) > 1 and unit not in (_parsed(joined), _parsed(words))) for unit in units]


def spell_unit(unit: Any) -> str:
    """Returns a unit's name in the plural, such as "megabits per second"."""
    name, *per = str(unit).replace("meter", "metre").replace("liter", "litre").replace("_", " ").split(" / ")
    name = "small calorie" if name == "calorie" else name
    return " per ".join([name + "s" * (not name.endswith(("s", "z"))), *per])


def _parsed(spelling: str) -> Any:
    try:
        return registry().parse_units(spelling)
    except Exception:  # noqa: BLE001 (Pint's parser raises errors of many kinds)
        return None


@cache
def registry() -> Any:
    import pint

    return pint.UnitRegistry()

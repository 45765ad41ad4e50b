"""Finds numbers, in digits or in words."""

import re

from text_to_num import alpha2digit

from assistant.language.locale import ENGLISH, Locale

DIGITS = re.compile(r"(?<![\d.,])\d+(?:[.,:]\d+)*")
_CARDINAL = re.compile(r"(?<![\d.,])\d+(?:[.,]\d+)?(?![\w°])")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:[.,](?P<fraction>\d\d?))?")
_DOTTED_TIME = re.compile(r"(?<=\d)\.(?=\d\d ?[ap]m\b)", re.IGNORECASE)
_BEFORE_SECOND = re.compile(r"\b(\w+)[ -]second\b(?! of\b)", re.IGNORECASE)
# The library takes these Spanish and Portuguese plurals for numbers, though they mean "some", "seconds" or "Mondays".
_PLURALS = re.compile(r"\b((?:un|um|primer|segund|[cq]uart|quint|sext)[oa]s)\b", re.IGNORECASE)


def numbers(text: str, locale: Locale = ENGLISH) -> set[str]:
    """Returns the numbers in `text`, each spelt one way: "1,200" and "twelve hundred" both give "1200".

    A lone "one", and an ordinal in words, are seldom amounts and do not count.
    """
    text = _DOTTED_TIME.sub(":", text)
    spelt = alpha2digit(DIGITS.sub("|", text), locale.language, threshold=2)
    return set(map(_plainly, [*DIGITS.findall(text), *_CARDINAL.findall(spelt)]))


def without_numbers(text: str) -> str:
    """Takes out what `numbers` finds in an English text."""
    return _CARDINAL.sub("", alpha2digit(DIGITS.sub("|", text), ENGLISH.language, threshold=2))


def _plainly(digits: str) -> str:
    if grouped := _GROUPED.fullmatch(digits):
        whole = digits[: grouped.start("fraction")] if grouped["fraction"] else digits
        digits = f"{re.sub('[.,]', '', whole)}.{grouped['fraction'] or 0}"
    digits = re.sub(r"^0+(?=\d)|:00$", "", digits.replace(",", "."))
    return digits.rstrip("0").rstrip(".") if digits.count(".") == 1 else digits


def with_digits(text: str, locale: Locale) -> str:
    """Returns `text` with its numbers in digits: "the twenty first" gives "the 21st"."""
    pieces = _PLURALS.split(_BEFORE_SECOND.sub(_as_a_unit, text))
    pieces[::2] = (alpha2digit(piece, locale.language, threshold=0) for piece in pieces[::2])
    return "".join(pieces)


def _as_a_unit(found: re.Match[str]) -> str:
    """Tells "a ten second timer" from "May second" and "the twenty second"."""
    count = alpha2digit(found[1], "en", threshold=0)
    is_a_day = count == "20" and found.string[: found.start()].lower().split()[-1:] not in ([], ["a"], ["for"])
    return f"{found[1]} seconds" if count.isdigit() and not is_a_day else found[0]

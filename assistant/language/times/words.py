"""Puts a time, in any of the languages and however it is typed, into the few English words that `moments` reads."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from babel.dates import get_day_names, get_month_names

from assistant.language.folding import folded
from assistant.language.locale import ENGLISH, Locale
from assistant.language.numbers import with_digits
from assistant.language.times.dates import MONTHS, WEEKDAYS

UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
PARTS_OF_THE_DAY = ("morning", "lunchtime", "afternoon", "evening", "night", "tonight")
LONGEST_ENTRY = 7
# A word this long is taken for a slip of the finger if it is this much like a known one.
SLIP_LETTERS, SLIP_LIKENESS = 5, 0.82

_KINDS = {
    **dict.fromkeys(WEEKDAYS, "weekday"),
    **dict.fromkeys(MONTHS, "month name"),
    **dict.fromkeys((*UNITS, "hour_or_oclock"), "unit"),
    **dict.fromkeys(PARTS_OF_THE_DAY, "part"),
    **dict.fromkeys(("today", "tomorrow", "yesterday", "weekend"), "day"),
    **dict.fromkeys(("am", "pm", "oclock"), "clock"),
}
_ORDINAL_SIGN = {r"(?<=\d)\.?[o°](?!\w)": "th"}
# What a table of words cannot say: how a language writes ordinals and dates, and where it runs words together.
_NOTATIONS = {
    "en": {
        r"'s\b": "",
        r"(?<=\d)([ap])\b": r" \1m",
        r"(?<=\d)(?:st|nd|rd)\b": "th",
        r"\b(at|until|to(?= \d\dh)) (\d\d?)h(?=\d\d\b|\b)": r"\1 \2 oclock ",
    },
    "de": {
        r"\b([1-4]) ?h\b": r"\1 std",
        r"(?<!um )\b(\d\d?)\.(0?\d|1[012])\.(?!\d)": r"\1/\2 ",
        r"(?<![\d.:])(?<!\bum )(?<!gegen )(\d\d?)\.(?!\d)": r"\1th ",
        r"(tag|mittwoch) ?morgen\b": r"\1 morgens",
        r"(tag|mittwoch)(?=abend|fruh|morgen|nacht|\w*mittag)": r"\1 ",
    },
    "es": {**_ORDINAL_SIGN, r"(\blas? [\d:.]+) horas?\b": r"\1 h"},
    "fr": {r"(?<=\d)(?:ere?|eme|e)\b": "th", r"\bneuf\b": "9", r"(\d+) (prochaine?s)\b": r"\2 \1"},
    "it": {**_ORDINAL_SIGN, r"(?<!\d )\b(?:ore|h) (?=\d)": "alle "},
    "pt": {**_ORDINAL_SIGN, r"\bdia (?=\d\d?(?:th)?\b(?! ?[h:]))": "no dia "},
}
# "At 18.03" is an hour, and "on 18.03" a day.
_DOTTED_DATE = re.compile(r"\bon (?:the )?(\d\d?)\.(0?[1-9]|1[012])\b(?!\.\d)")
_TOKEN = re.compile(r"\d+(?:[:./-]\d+)+|\d+(?:th|a)\b|\d+|[^\W\d_]+|-(?= ?\d)|(?<= )-|[^\s,.;:!?¡¿'\"()~_-]")

_Table = Mapping[tuple[str, ...], str]


def in_plain_english(text: str, locale: Locale) -> str:
    """Returns `text` in digits and plain words. A word that has nothing to do with time stays, so that it shows."""
    words = _tokens(re.sub(r"(\w+)-(\w+)", lambda pair: _apart_if_weekdays(pair, locale), text), locale)
    for each in dict.fromkeys([locale, ENGLISH]):
        words = " ".join(_replaced([_mended(word, each) for word in words], _table(each))).split()
    return " ".join(words)


def kinds_of(word: str, language: Locale) -> set[str]:
    """Returns what a word may be in a time, in that language or in English: a weekday, a number and so on."""
    found = set()
    for locale in dict.fromkeys([language, ENGLISH]):
        tokens = [_mended(token, locale) if locale == ENGLISH else token for token in _tokens(word, locale)]
        for plain in " ".join(_replaced(tokens, _table(locale))).split():
            if plain[0].isdigit():
                found.add("ordinal" if plain.endswith("th") else "number")
            elif plain in _KINDS:
                found.add(_KINDS[plain])
            elif (*tokens,) in _table(locale):
                found.add(plain)
    return found


def _apart_if_weekdays(pair: re.Match[str], locale: Locale) -> str:
    """Keeps the hyphen of "Mon-Fri", which means more than that of "mid-morning"."""
    are_weekdays = all(_table(locale).get((folded(word),)) in WEEKDAYS for word in pair.groups())
    return " - ".join(pair.groups()) if are_weekdays else pair[0]


def _tokens(text: str, locale: Locale) -> list[str]:
    if locale == ENGLISH:
        text = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", re.sub(r"o['’ ]+cloc?k", "oclock", text.lower()))
    else:
        text = re.sub(r"(?<=\d),(?=\d\b)", ".", re.sub("['’]", " ", text.lower()))
    text = folded(with_digits(text, locale))
    if locale == ENGLISH:
        text = _DOTTED_DATE.sub(lambda found: f"on {found[1]} {MONTHS[int(found[2]) - 1]}", text)
    for notation, plainer in _NOTATIONS[locale.language].items():
        text = re.sub(notation, plainer, text)
    return _TOKEN.findall(text)


def _replaced(words: Sequence[str], table: _Table) -> Iterator[str]:
    """Yields the words, with the longest entry of the table that begins at each in its place."""
    start = 0
    while start < len(words):
        entries = (tuple(words[start : start + length]) for length in range(LONGEST_ENTRY, 0, -1))
        entry = next((entry for entry in entries if entry in table), None)
        yield table[entry] if entry else words[start]
        start += len(entry) if entry else 1


def _mended(word: str, locale: Locale) -> str:
    known = _long_words(locale)
    if len(word) < SLIP_LETTERS or word in known or word in _KINDS:
        return word
    like = [other for other in known if other[0] == word[0] and abs(len(other) - len(word)) <= 1]
    return next(iter(difflib.get_close_matches(word, like, 1, SLIP_LIKENESS)), word)


@cache
def _long_words(locale: Locale) -> frozenset[str]:
    words = {word for entry in _table(locale) for word in entry}
    if locale == ENGLISH:
        words |= {*_KINDS, *" ".join(_table(locale).values()).split()}
    return frozenset(word for word in words if len(word) >= SLIP_LETTERS)


@cache
def _table(locale: Locale) -> _Table:
    """Returns the names of months and weekdays from CLDR, overlaid with the locale's own entries."""
    entries: dict[str, str] = {}
    for width in ("abbreviated", "wide"):
        days = {name: WEEKDAYS[day] for day, name in get_day_names(width, locale=locale.language).items()}
        months = {name: MONTHS[month - 1] for month, name in get_month_names(width, locale=locale.language).items()}
        # The Spanish "mar" is both a day and a month, and the French "sept." is a number too.
        names = {name: english for name, english in (days | months).items() if not (name in days and name in months)}
        entries |= {name: english for name, english in names.items() if not _tokens(name, locale)[0].isdigit()}
    for english, wordings in locale.table("times").items():
        entries |= dict.fromkeys(re.split(r",\s+", wordings.strip()), english)
    return {tuple(_tokens(wording, locale)): english for wording, english in entries.items()}

"""The ways in which one field of a task can appear in an answer, the plainest first."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import product
from typing import Any
from unicodedata import normalize

from assistant.learning.fields import UNDATED, Fields

Steps = Mapping[str, Callable[[Any], Any]]

_SPELLINGS: Steps = {
    "": lambda text: _bare_words(text),
    "as written": str.split,
    "without accents": lambda text: _bare_words(normalize("NFKD", text).encode("ascii", "ignore").decode()),
}
_WORDS: Steps = {
    "": lambda words: words,
    "first word": lambda words: words[:1],
    "last word": lambda words: words[-1:],
    "second word": lambda words: words[1:2],
    "without its first word": lambda words: words[1:],
    "without its last word": lambda words: words[:-1],
    "first two words": lambda words: words[:2],
    "first three words": lambda words: words[:3],
}
_LETTERS = {"": None, "initials": 1, "three letters": 3, "two letters": 2, "four letters": 4}
_CASES: Steps = {"": str, "lower case": str.lower, "upper case": str.upper, "capitalised": str.capitalize}
_JOINTS = {"": " ", "joined by -": "-", "joined by _": "_", "run together": "", "joined by .": "."}
_NUMBERS: Steps = {
    "plain": lambda number: f"{number:f}",
    "two decimals": lambda number: f"{number:.2f}",
    "with commas": lambda number: f"{number:,f}",
    "with commas and two decimals": lambda number: f"{number:,.2f}",
    "rounded": lambda number: f"{number:.0f}",
    "rounded down": lambda number: str(int(number)),
    "in hundredths": lambda number: f"{number * 100:.0f}",
    **{f"{width} digits": f"{{:0{width}f}}".format for width in range(2, 9)},
}
_DATES: Steps = {
    "year": lambda day: f"{day:%Y}" * (day.year != UNDATED.year),
    "month": "{:%m}".format,
    "day": "{:%d}".format,
    "short year": lambda day: f"{day:%y}" * (day.year != UNDATED.year),
    "month's name": "{:%B}".format,
    "month's short name": "{:%b}".format,
    "unpadded day": "{0.day}".format,
    "unpadded month": "{0.month}".format,
    "quarter": lambda day: str((day.month + 2) // 3),
    "week": lambda day: f"{day:%V}" * (day.year != UNDATED.year),
    "weekday": lambda day: f"{day:%A}" * (day.year != UNDATED.year),
    "short weekday": lambda day: f"{day:%a}" * (day.year != UNDATED.year),
}
_TIMES: Steps = {
    "hour": "{:%H}".format,
    "minute": "{:%M}".format,
    "unpadded hour": "{0.hour}".format,
    "hour of twelve": lambda time: str(time.hour % 12 or 12),
    "am or pm": lambda time: "am" if time.hour < 12 else "pm",
}
LONGEST_NUMBER = 20


@dataclass(frozen=True)
class Piece:
    """One field of a task, written in one way. `how` names the steps that `render` takes."""

    field: str
    how: tuple[str, ...]
    render: Callable[[Any], str]

    def of(self, fields: Fields) -> str:
        """Returns the piece's text for these fields, or an empty string if the piece cannot be made."""
        return self.render(fields[self.field]) if self.field in fields else ""

    def __str__(self) -> str:
        return f"‹{', '.join([self.field, *filter(None, self.how)])}›"


def pieces_of(fields: Fields) -> Iterator[Piece]:
    """Yields every way of writing each field."""
    for name, value in fields.items():
        if isinstance(value, datetime):
            for (form, write), (case, recase) in product(
                (_TIMES if "time" in name else _DATES).items(), _CASES.items()
            ):
                yield Piece(name, (form, case), _chained(write, recase))
            continue
        yield from (Piece(name, (case,), recase) for case, recase in _CASES.items())
        if "number" in name:
            yield from (Piece(name, (form,), _of_a_number(write)) for form, write in _NUMBERS.items())
        else:
            ways = product(_SPELLINGS, _WORDS, _LETTERS, _CASES, _JOINTS)
            yield from (Piece(name, how, _of_words(*how)) for how in ways)


def keys_of(fields: Fields) -> Iterator[Piece]:
    """Yields the pieces that a code in an answer may stand for, as "fix" stands for "bug"."""
    texts = (name for name, value in fields.items() if isinstance(value, str))
    for name, which in product(texts, ("", "first word", "last word")):
        yield Piece(name, (which,), _of_words("", which, "", "lower case", ""))


def _chained(first: Callable[[Any], str], then: Callable[[str], str]) -> Callable[[Any], str]:
    return lambda value: then(first(value))


def _of_a_number(write: Callable[[Decimal], str]) -> Callable[[str], str]:
    return lambda text: write(Decimal(text.replace(",", ""))) if len(text) <= LONGEST_NUMBER else ""


def _bare_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text))


def _of_words(spelling: str, which: str, letters: str, case: str, joint: str) -> Callable[[str], str]:
    def render(text: str) -> str:
        words = _WORDS[which](_SPELLINGS[spelling](text))
        return _JOINTS[joint].join(_CASES[case](word[: _LETTERS[letters]]) for word in words)

    return render

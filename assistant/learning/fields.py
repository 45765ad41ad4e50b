"""The parts of a task that an answer may be made of: dates, times, numbers, names, and what lies between set words."""

import calendar
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import groupby, pairwise

from dateutil import parser

Value = str | datetime
Fields = dict[str, Value]

SET_SHARE, MOST_OF_A_KIND = 0.9, 6
# In a leap year, so that any day can be read. A date without a year gets no pieces that show one.
UNDATED = datetime(1904, 1, 1)  # noqa: DTZ001

_MONTH = "(?i:{})\\b".format("|".join(f"{name[:3]}(?:{name[3:]})?" for name in calendar.month_name[1:]) + "|sept")
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?\b", r"(?:,? \d{4}\b)"
_TOKEN = re.compile(
    rf"(?P<date>\d{{4}}-\d\d-\d\d\b|\d{{1,2}}[/.]\d{{1,2}}[/.]\d{{2,4}}\b"
    rf"|{_DAY} (?:of )?{_MONTH}{_YEAR}?|{_MONTH} {_DAY}{_YEAR}?|{_MONTH}{_YEAR})"
    r"|(?P<time>\d{1,2}(?::\d\d)? ?(?i:[ap]m)\b|\d{1,2}:\d\d\b)"
    r"|(?P<number>\d+(?:,\d{3})*(?:\.\d+)?)"
    r"|(?P<word>[^\W\d_]+(?:['’-][^\W\d_]+)*)|\S"
)


class Layout:
    """The set words of some tasks, which nearly all of them share, and the usual order of these words."""

    def __init__(self, tasks: Sequence[str]) -> None:
        counts = Counter(word for task in tasks for word in set(map(_as_set_word, _TOKEN.finditer(task))) if word)
        self._set_words = {word for word, count in counts.items() if count >= SET_SHARE * len(tasks)}
        [(self._usual, _)] = Counter(map(self._skeleton, tasks)).most_common(1)

    def fields(self, task: str) -> Fields:
        """Returns the fields of `task` by name, in order of preference.

        Where two fields would serve, the earlier is used: a date's day pads a 9, and the date's first word does not.
        """
        tokens = list(_TOKEN.finditer(task))
        kinds = {kind: [token[0] for token in tokens if token.lastgroup == kind] for kind in ("date", "time", "number")}
        runs = [list(run) for is_set, run in groupby(tokens, self._is_set) if not is_set]
        names = (list(run) for part in runs for is_name, run in groupby(part, _is_capitalised) if is_name)
        parts = self._parts(tokens)
        found: Fields = {}
        for name, text in (*_numbered("date", kinds["date"]), *_numbered("time", kinds["time"])):
            for suffix, day_first in (("", False), (", day first", True)):
                with suppress(ValueError, OverflowError):
                    found[name + suffix] = parser.parse(text, default=UNDATED, dayfirst=day_first)
        found |= _numbered("part", [task[run[0].start() : run[-1].end()] for run in parts])
        found |= _numbered("name", [task[run[0].start() : run[-1].end()] for run in names])
        found |= _numbered("number", kinds["number"])
        return found

    def _parts(self, tokens: list[re.Match[str]]) -> list[list[re.Match[str]]]:
        """Returns the tokens that fill each gap of the usual skeleton, or nothing if the task does not fit.

        A part may hold any set word other than the word that ends the part.
        """
        words, parts, place = list(map(_as_set_word, tokens)), [], 0
        for word, following in pairwise([*self._usual, None]):
            if word and words[place : place + 1] == [word]:
                place += 1
            elif word or place == len(words) or (following and following not in words[place + 1 :]):
                return []
            else:
                end = words.index(following, place + 1) if following else len(words)
                parts.append(tokens[place:end])
                place = end
        return parts if place == len(words) else []

    def _skeleton(self, task: str) -> tuple[str, ...]:
        """Returns the task's set words in order, with an empty string for each gap."""
        runs = groupby(_TOKEN.finditer(task), self._is_set)
        return tuple(word for is_set, run in runs for word in (map(_as_set_word, run) if is_set else [""]))

    def _is_set(self, token: re.Match[str]) -> bool:
        return _as_set_word(token) in self._set_words


def _as_set_word(token: re.Match[str]) -> str:
    return token[0].casefold() if token.lastgroup in ("word", None) else ""


def _is_capitalised(token: re.Match[str]) -> bool:
    return token.lastgroup == "word" and token[0][0].isupper()


def _numbered(kind: str, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    yield from ((f"{kind} {place}", text) for place, text in enumerate(texts[:MOST_OF_A_KIND], 1))
    yield from ((f"last {kind}", text) for text in texts[-1:])

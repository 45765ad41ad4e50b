"""A time in plain English. Each part is taken out as it is understood, so that what was not understood shows."""

import re

from assistant.language.times.dates import MONTHS, WEEKDAYS
from assistant.language.times.words import PARTS_OF_THE_DAY, UNITS

WEEKDAY, MONTH, UNIT, PART = (f"(?:{'|'.join(words)})" for words in (WEEKDAYS, MONTHS, UNITS, PARTS_OF_THE_DAY))
# Stands where a part was taken, so that its neighbours do not run together.
GAP = "_"
# "3h" is more often a length of time than an hour of the night, and "8h" the other way round.
FIRST_HOUR_OF_THE_DAY = 6

_FILLER = frozenset((GAP, "at", "on", "in", "for", "by", "to", "the", "of", "and", "this", "until", "from", "starting"))
_IN_ORDER = {
    r"\ba (?=\d)": "",
    rf"\ba (?=(?:later )?{UNIT})": "1 ",
    r"(?<!\d )\b(?=day before|day after|hour and 1/2)": "1 ",
    rf"({WEEKDAY}) through(?= (?:every )?{WEEKDAY})": r"\1 -",
    r"\bthrough\b": "until",
    rf"\b({MONTH} \d\d?)-\d\d?\b(?! [ap]m)": r"\1",  # a stretch of days counts from its first
    r"\b1 (\w+) alternately\b": r"every 2 \1",
    rf"\b(\d+ {UNIT}) long\b": r"during \1",
    r"\bof (\d+) in \1\b": r"every \1",
    rf"\b({WEEKDAY}|week|weekend|month|year) next\b(?! (?:week|month|year))": r"next \1",
    r"\b(\d+) (?:and )?1/2\b(?= (?:minute|hour|day|week|month|year))": r"\1.5",
    rf"\b(\d+) ({UNIT}) and 1/2\b": r"\1.5 \2",
    r"\band 1/2\b": "and 30",
    r"\b(?:oh|o|0) (\d)\b": r"0\1",
    r"\boh (?=\d{3}\b)": "0",
    rf"\b({MONTH} (?:the |of )?(?:\d\d?(?:th)? )?)20 ([2-9]\d)\b(?! [ap]m)": r"\g<1>20\2",
    rf"\b({WEEKDAY}|today|tomorrow) (?=week\b(?! after))": r"\1 in 1 ",
    rf"\bevery (?=(?:early |late )?{PART})": "every day ",
    rf"\bevery (\d+) (?={PART})": r"every \1 day ",
    rf"\bevery (\d+)th (?=(?:{UNIT}|{WEEKDAY})\b(?! of))": r"every \1 ",
    rf"\bevery (?=\d\d?(?:th)? (?:of )?{MONTH}|{MONTH} (?:the )?\d)": "every year ",
    r"\bevery (?:on )?(?=\d+th|last day|\d\d? of)|\bevery on (?=\d)": "every month the ",
    r"\bof every month\b": "of month every month",
}
_HOUR_OR_OCLOCK = re.compile(
    r"(?:\b(?P<lead>in|during|after|every|later|earlier|by) (?:of )?)?(?P<count>[\d.:]+) hour_or_oclock"
    r"(?=(?: and)?(?: [\d/]+)?(?: minute)?(?P<side> (?:later|earlier|before|after|from now))?)"
)


class Phrase:
    def __init__(self, text: str, is_english: bool = True, may_shift: bool = False) -> None:
        text = re.sub("^of ", "by ", text) if may_shift else text  # "décale-le de 6 heures"
        text = _HOUR_OR_OCLOCK.sub(_hour_or_oclock, text)
        for wording, plainer in _IN_ORDER.items():
            text = re.sub(wording, plainer, text)
        self.said = self.text = text
        self.is_english = is_english

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.said))

    def take(self, *patterns: str) -> re.Match[str] | None:
        """Takes the words that fit the first pattern that any fit."""
        for pattern in patterns:
            if found := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.text):
                self.text = f"{self.text[: found.start()]}{GAP}{self.text[found.end() :]}"
                return found
        return None

    @property
    def is_used_up(self) -> bool:
        """Whether only little words are left. One at the end, as in "tomorrow at", shows that something is missing."""
        return _FILLER.issuperset(self.text.split()) and self.text.endswith(GAP)


def _hour_or_oclock(found: re.Match[str]) -> str:
    """Settles a word such as the French "heures", which counts hours and also tells the time."""
    count = found["count"]
    is_alone = re.fullmatch(r"(?:(?:for|of) )?\S+ hour_or_oclock(?: and| [\d/]+| minute)*", found.string)
    hours = float(count.partition(":")[0])
    if found["lead"] or found["side"] or (is_alone and not FIRST_HOUR_OF_THE_DAY <= hours < 24):
        return found[0].removesuffix("_or_oclock")
    return f"{count.zfill(2 * (hours >= FIRST_HOUR_OF_THE_DAY))} oclock"

"""Finds the slip that a message puts right: "Thursday, not Tuesday", "*Brannigan", "sorry, I meant 20"."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from assistant.language.cues import clauses, key_terms, names
from assistant.language.numbers import DIGITS, numbers
from assistant.language.terms import terms
from assistant.language.times.dates import MONTHS, without_dates

# A correction is short, and comes first.
READ_CHARACTERS = 400
# One that does not name the slip can only be about what was just said.
JUST_SAID_SECONDS = 1800

_APOLOGY = re.compile(
    r"\b(?:sorry|oops|whoops|typo|meant?|correction|mistake|misspoke|mistyped|wrong|apolog\w+|my bad|wait|actually"
    r"|scratch that|make that|pardon|slip)\b",
    re.IGNORECASE,
)
_WORD = r"[\w:'-]+"
_DENIED = re.compile(
    rf"(?:(?P<contrast>,(?: and)? not|(?<=\d)[a-z]* not(?= \d))|\bI (?:said|wrote)) "
    rf"(?:(?:the|on|at|in|an?|Dr\.?|Mrs?\.?|Ms\.?) )*(?P<word>{_WORD})"
)
_STARRED = re.compile(r"(?<!\S)\*(?![^*]*\*)(\w[\w .]{0,30})|(?<![\w*])(\w+)\*(?!\S)")


class Slip(NamedTuple):
    wrong: str
    right: str

    def mend(self, text: str) -> str:
        capitalised = self.right[0].upper() + self.right[1:]
        return _spelling(self.wrong).sub(lambda found: capitalised if found[0][0].isupper() else self.right, text)


def draws_a_contrast(text: str) -> bool:
    """As in "five, not three"."""
    return any(found["contrast"] for found in _DENIED.finditer(text))


def may_correct(text: str) -> bool:
    return any(cue.search(text[:READ_CHARACTERS]) for cue in (_APOLOGY, _DENIED, _STARRED))


def only_corrects(clause: str, sentence: str) -> bool:
    """Whether a clause of a correction tells nothing by itself, as "I meant 21 May" does not."""
    rest = _APOLOGY.sub("", without_dates(clause))
    return may_correct(sentence) and not key_terms(rest) and (len(rest.split()) <= 2 or draws_a_contrast(rest))


def slip_corrected(
    text: str, earlier: Sequence[str], just_said: Sequence[str], last: Sequence[str]
) -> tuple[Slip, set[str]] | None:
    """The slip that `text` puts right, and the statements that made it. Each group of those includes the next."""
    text = text[:READ_CHARACTERS]
    # Without an apology, "five, not three" may as well be news.
    suspects = earlier if _APOLOGY.search(text) else just_said
    if not (slip := _named_slip(text, suspects) or _starred_slip(text, last) or _implied_slip(text, last)):
        return None
    topic = key_terms(_APOLOGY.sub("", text)) - set(terms(" ".join(slip)))
    holders = filter(_spelling(slip.wrong).search, suspects)
    return slip, {said for said in holders if said in last or topic.intersection(terms(said))}


def slip_between(wrong: str, right: str) -> Slip | None:
    """Returns the slip by which two sentences differ, if they differ in one word."""
    before, after = (re.findall(_WORD, text) for text in (wrong, right))
    changed = [(old, new) for old, new in zip(before, after, strict=False) if old != new]
    if len(before) != len(after) or len(changed) != 1:
        return None
    figures = [DIGITS.match(word) for word in changed[0]]
    return Slip(*(found[0] for found in figures if found)) if all(figures) else Slip(*changed[0])


def _named_slip(text: str, suspects: Sequence[str]) -> Slip | None:
    """A denied word that some statement holds, and the word that takes its place."""
    for denied in _DENIED.finditer(text):
        wrong = _value_of(denied["word"])
        holders = " ".join(filter(_spelling(wrong).search, suspects))
        fresh = [
            word
            for word in re.finditer(_WORD, text)
            if _kind_of(word[0]) == _kind_of(wrong) and set(terms(word[0])) - set(terms(holders))
            if not _APOLOGY.match(word[0])
        ]
        if _kind_of(wrong) == "word":  # any word would do, so only the one that it is set against counts
            fresh = [word for word in fresh if word.end() == denied.start()]
        if holders and fresh and key_terms(wrong) | numbers(wrong):
            return Slip(wrong, _value_of(min(fresh, key=lambda word: abs(word.end() - denied.start()))[0]))
    return None


def _starred_slip(text: str, last: Sequence[str]) -> Slip | None:
    """A starred word replaces the one most like it in the message before."""
    starred = _STARRED.search(text)
    before = re.findall(r"\w+", " ".join(last).lower())
    for right in re.findall(r"\w+", starred[1] or starred[2])[:2] if starred else []:
        if right.lower() not in before and (like := difflib.get_close_matches(right.lower(), before, 1, 0.5)):
            return Slip(like[0], right)
    return None


def _implied_slip(text: str, last: Sequence[str]) -> Slip | None:
    """After an apology, a name or number in a clause with no other news replaces the lone one said before.

    Of several statements, that is meant which has most of the correction's words.
    """
    shared = {said: len(key_terms(said) & key_terms(text)) for said in last}
    before, last = " ".join(last), [said for said in last if shared[said] == max(shared.values())]
    for find in (DIGITS.findall, lambda words: [name.split()[-1] for name in names(words)]):
        wrong = {value for said in last for value in find(said) if value not in text}
        wrong = {value for value in wrong if _has_its_label_in(text, value, before)} or wrong
        right = {value for value in find(text) if value not in before}
        beside = " ".join(part for part in clauses(text) if any(value in part for value in right))
        news = key_terms(_APOLOGY.sub("", beside)) - set(terms(" ".join([before, *right])))
        if len(wrong) == len(right) == 1 and not news and _APOLOGY.search(text):
            return Slip(wrong.pop(), right.pop())
    return None


def _has_its_label_in(correction: str, value: str, said: str) -> bool:
    """As the 612 of "fri 385 sat 612" has in "oops sat was 621"."""
    label = _spelling(value).split(said)[0].split()[-1:]
    return not key_terms(correction).isdisjoint(terms(" ".join(label)))


def _spelling(word: str) -> re.Pattern[str]:
    if day := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)", word):  # "not the 14th" also denies the day of "14 May"
        months = [form for name in MONTHS for form in (name, name[:3])]
        beside_a_month = (rf"{day[1]}(?= {month}\b)|(?<=\b{month} ){day[1]}" for month in months)
        return re.compile(rf"(?<![\w.])(?:{word}|{'|'.join(beside_a_month)})\b", re.IGNORECASE)
    end = r"(?![.,:]?\d)" if DIGITS.fullmatch(word) else r"(?!\w)"
    return re.compile(rf"(?<![\w.]){re.escape(word)}{end}", re.IGNORECASE)


def _value_of(word: str) -> str:
    """Returns an amount without its unit, since "20mg, not 40" gives the unit only once."""
    found = DIGITS.match(word)
    return found[0] if found and not word.endswith(("st", "nd", "rd", "th", "am", "pm")) else word


def _kind_of(value: str) -> str:
    return "number" if numbers(value) else "name" if value[0].isupper() else "word"

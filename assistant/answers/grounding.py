"""Checks a reply word by word, in a language that the verifier cannot read."""

import re
from collections.abc import Sequence

from assistant.language.cues import NEGATION
from assistant.language.detection import is_common
from assistant.language.folding import folded
from assistant.language.locale import Locale, in_any_language
from assistant.language.numbers import numbers

STEM_LETTERS, SHORTEST_WORD = 4, 3
# A reply turns "I" into "you" and changes its verb, so its first words may be new.
OPENING_WORDS = 3


def is_grounded(reply: str, question: str, notes: Sequence[str], locale: Locale) -> bool:
    """Whether what a reply adds to the question stands in the notes that are most about the question."""
    asked = _content(question, locale)
    joints = "|".join(locale.table("words")["joints"].split(", "))
    parts = [part for note in notes for part in re.split(rf"[;.] |,? (?:{joints}) ", note)]
    overlaps = [len(asked & _content(part, locale)) for part in parts]
    closest = [part for part, overlap in zip(parts, overlaps, strict=True) if overlap == max(overlaps)]
    told, denies = _content(" ".join(closest), locale), any(map(NEGATION.search, closest))
    first = folded(opening[1]) if (opening := re.match(r"\W*(\w+)(?:[,.!]|$)", reply)) else ""
    is_yes, is_no = (first in in_any_language(word) for word in ("yes", "no"))
    said = reply[opening.end() :] if opening and (is_yes or is_no) else reply
    added, words = _content(said, locale) - asked, said.split()
    excused = _content(" ".join(words[: min(OPENING_WORDS, len(words) - 1)]), locale) - numbers(said, locale)
    if added - told - excused:
        return False
    if is_yes:
        return not denies and len(asked - told) <= bool(added & told)
    if is_no:
        return max(overlaps, default=0) > 0 and (denies or bool(added & told))
    return bool(added & told) and (denies or not NEGATION.search(said))


def _content(text: str, locale: Locale) -> set[str]:
    words = (word for word in re.findall(r"[^\W\d_]+", text) if len(word) >= SHORTEST_WORD)
    rare = (word for word in words if not is_common(word, locale) and not numbers(word, locale))
    return {folded(word)[:STEM_LETTERS] for word in rare} | numbers(text, locale)

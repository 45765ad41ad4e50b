"""Checks a reply word by word, where the verifier cannot read the language or follow who is speaking."""

import re
from collections.abc import Sequence

from assistant.language.cues import NEGATION
from assistant.language.detection import is_common
from assistant.language.folding import folded
from assistant.language.locale import Locale, in_any_language
from assistant.language.numbers import numbers

STEM_LETTERS, SHORTEST_WORD = 4, 3
# A reply turns "I" into "you" and changes its verbs, so one word in this many may be new.
ONE_NEW_WORD_IN = 3


def is_grounded(reply: str, question: str, notes: Sequence[str], locale: Locale) -> bool:
    """Whether what a reply adds to the question stands in the notes that are most about the question."""
    asked = _content(question, locale)
    overlaps = [len(asked & _content(note, locale)) for note in notes]
    closest = [note for note, overlap in zip(notes, overlaps, strict=True) if overlap == max(overlaps)]
    first = opening[1] if (opening := re.match(r"\W*(\w+)(?:[,.!]|$)", reply)) else ""
    is_yes, is_no = (folded(first) in in_any_language(word) for word in ("yes", "no"))
    said = reply.partition(first)[2] if is_yes or is_no else reply
    added = _content(said, locale) - asked
    told = set().union(*(_content(note, locale) for note in closest))
    new, denies = added - told, any(map(NEGATION.search, closest))
    if any(word[0].isdigit() for word in new) or len(new) > (len(added) + 1) // ONE_NEW_WORD_IN:
        return False
    if is_yes:
        return not denies and len(asked - told) <= len(asked) // ONE_NEW_WORD_IN
    if is_no:
        return max(overlaps, default=0) > 0 and (denies or bool(added & told))
    return bool(added & told) and (denies or not NEGATION.search(said))


def _content(text: str, locale: Locale) -> set[str]:
    words = (word for word in re.findall(r"[^\W\d_]+", text) if len(word) >= SHORTEST_WORD)
    rare = (word for word in words if not is_common(word, locale) and not numbers(word, locale))
    return {folded(word)[:STEM_LETTERS] for word in rare} | numbers(text, locale)

"""Finds the words by which a question names each of its options."""

import re
from collections.abc import Iterable, Sequence

from assistant.language.detection import locale_of
from assistant.language.lemmas import in_base_forms
from assistant.language.operations import Operation
from assistant.language.terms import terms
from assistant.reasoning.plan import MOST_PARTS
from assistant.reasoning.supervisor import Part, topic_of


def split_at_joints(question: str, operation: Operation) -> tuple[str, ...]:
    """Cuts a question at its commas, and at the words for "and", "or" and "than"."""
    locale = locale_of(question)
    joints = [word for entry in ("and", "or", "than") for word in locale.table("words")[entry].split(", ")]
    stretches = [words.strip() for words in _splitter(joints).split(question) if topic_of(words)]
    if operation in ("first", "last", "more", "less", "order") and stretches[2:]:  # it opens with what to compare
        stretches = stretches[1:]
    return tuple(stretches) if 1 < len(stretches) <= MOST_PARTS else (question,)


def the_whole(question: str, parts: Sequence[Part]) -> int | None:
    """Returns which of two parts follows "of" first, as the budget does in "what share of my budget did I spend"."""
    after = terms(in_base_forms(question.lower().partition(" of ")[2]))
    places = [min((after.index(word) for word in part.own_words if word in after), default=None) for part in parts[:2]]
    first, second = places
    return None if first is None or second is None or first == second else int(second < first)


def _splitter(joints: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"[,:;?]|\s[-–]\s|\b(?:{'|'.join(map(re.escape, joints))})\b", re.IGNORECASE)


def option_named(question: str, part: Part) -> str:
    """Returns the stretch of `question` that has the part's own words."""
    split = _splitter(locale_of(question).table("words")["or"].split(", "))
    own = set(terms(part.text)).difference(*map(terms, part.others)) or set(terms(part.text))
    stretch = max(reversed(split.split(question)), key=lambda words: len(own.intersection(terms(words))))
    words = stretch.split()
    places = [place for place, word in enumerate(words) if own.intersection(terms(word))]
    if not places:
        return part.text
    is_whole = not question.lstrip().startswith(stretch.strip()) and len(words) - places[-1] + places[0] <= 5
    return " ".join(words if is_whole else words[places[0] : places[-1] + 1])

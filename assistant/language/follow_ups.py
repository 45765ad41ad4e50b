"""Makes a question such as "and her husband?" stand alone, from the one before it."""

import re
from datetime import date

from assistant.language.cues import key_terms, names
from assistant.language.questions import has_a_question_word
from assistant.language.subjects import PERSON, people_in
from assistant.language.terms import terms
from assistant.language.times.dates import CALENDAR_WORDS, mentions

LONGEST_FOLLOW_UP = 120

_CONTINUES = re.compile(r"^\W*(?:(?:ok|okay|so|and|(?P<asks>what about|how about))\b\W*)+", re.IGNORECASE)
_THING = re.compile(r"\b(?:the|my|our) \w+(?: \w+)?(?=\W*$)")
_PRONOUN = re.compile(
    r"\b(?:(?P<owner>his|their|her(?= (?!(?:to|in|at|for|on)\b|(?:next|last|again)\W*$)\w))"
    r"|s?he|him|her|they|them)\b",
    re.IGNORECASE,
)


def standing_alone(question: str, before: str | None, today: date) -> str:
    if not before or len(question) > LONGEST_FOLLOW_UP:
        return question
    rest, person = _CONTINUES.sub("", question), _person_in(before)
    if person and (pronoun := _PRONOUN.search(rest)) and _refers_to(person, pronoun):
        is_an_owner = PERSON.fullmatch(person.removesuffix("s")) and not pronoun[0].lower().startswith("the")
        rest = with_the_person(rest, person.removesuffix("s") if is_an_owner else person)  # as in "my sisters name"
    if (thing := _THING.search(before)) and has_a_question_word(rest) and not key_terms(rest):
        rest = re.sub(r"\bit\b", lambda _: thing[0], rest, count=1)
    if not (opening := _CONTINUES.match(question)) or has_a_question_word(rest):
        return rest or question
    if not question.rstrip().endswith("?") and not opening["asks"]:
        return question
    # Only a part is given, and it takes the place of its like in the earlier question.
    part = rest.rstrip(" ?.!")
    if any(mentions(part, today)) and (old := next(mentions(before, today), None)):
        return before[: old.span[0]] + part + before[old.span[1] :]
    if person and (PERSON.search(part) or part[:1].isupper() or "'s " in part):
        return before.replace(person, part, 1)
    return f"{before.rstrip(' ?.!')} {part}?"


def with_the_person(question: str, person: str) -> str:
    """Puts `person` in place of the first pronoun."""
    return _PRONOUN.sub(lambda pronoun: person + "'s" * bool(pronoun["owner"]), question, 1)


def _refers_to(person: str, pronoun: re.Match[str]) -> bool:
    """Not in "Why do cats purr when they sleep?", nor after someone else is named."""
    prefix = pronoun.string[: pronoun.start()]
    if pronoun[0].lower().startswith("the"):
        return person.endswith(("s", "children")) and len(terms(prefix)) <= 1
    return not _person_in(prefix)


def _person_in(sentence: str) -> str | None:
    if found := PERSON.search(sentence):
        return found[0]
    if relatives := people_in(sentence):  # as in "mums lunch has moved"
        return relatives[0].about
    return next((name for name in names(sentence) if name.lower() not in CALENDAR_WORDS), None)

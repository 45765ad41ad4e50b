"""The plain English forms in which a sentence says what someone or something is."""

import re

from assistant.language.questions import form_of
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates

OWN_NAME = re.compile(r"My name is ([A-Z][\w-]+(?: [A-Z][\w-]+)*)")
# As in "her husband Jon, a baker".
APPOSITION = re.compile(r"\b(?:[Mm]y|[Oo]ur|her|his) (?P<person>\w+ [A-Z]\w+), (?P<role>an? \w+)")
# As in "Room 12 is damp", or "My 2019 bonus was small".
_NUMBERED = re.compile(r"(?!I |We )(?:(?!is |are |was )[^\W\d]+ ){1,2}(?P<number>\d+) (?P<rest>.+)")
_SLOT = re.compile(r"(?:My|Our|The|\w+'s) (?P<slot>[\w' -]{2,40}?) (?:is|are|was) ")
_LABEL = re.compile(r"([^\W\d]+) (?:number |no\.? ?|#)?(\d+)\b")
_DESCRIPTION = re.compile(r"\b(?:the|my|our) (\w+)", re.IGNORECASE)


def descriptions_in(text: str) -> list[tuple[str, str]]:
    """Lists each phrase such as "the vet", with its noun."""
    return [(found[0], found[1]) for found in _DESCRIPTION.finditer(text)]


def slot_in(sentence: str) -> set[str]:
    """Returns the terms of what a sentence such as "My locker is number 12" gives the value of."""
    found = _SLOT.match(sentence)
    return set(terms(found["slot"])) - {"new", "current"} if found else set()


def fill_other_slots(one: str, other: str) -> bool:
    """As "My favourite poet is" and "My favourite film is" do. A word's start stands for it, however it is spelt."""
    first, second = ({term[:4] for term in slot_in(sentence)} for sentence in (one, other))
    return bool(first - second and second - first)


def share_only_a_subject(one: str, other: str) -> bool:
    """As "My hen lays daily" and "My hen is called Maud" do."""
    first, second = one.split(), other.split()
    has_one_subject = first[:2] == second[:2] and first[0] in ("My", "Our") and first[2:3] != second[2:3]
    return has_one_subject and set(terms(" ".join(first[2:]))).isdisjoint(terms(" ".join(second[2:])))


def are_numbered_apart(one: str, other: str) -> bool:
    """Whether two sentences say different things of two subjects that only a number tells apart."""
    first, second = _NUMBERED.match(one), _NUMBERED.match(other)
    if not (first and second) or terms(one[: first.start("number")]) != terms(other[: second.start("number")]):
        return False
    return first["number"] != second["number"] and terms(first["rest"]) != terms(second["rest"])


def numbers_another(question: str, sentence: str) -> bool:
    """Whether `sentence` is about locker 115 alone, where the question is about locker 116."""
    asked, told = (_LABEL.findall(without_dates(text).lower()) for text in (question, sentence))
    return form_of(question) != "yes or no" and any(
        terms(noun) and number not in re.findall(r"\d+", sentence) and any(noun == other for other, _ in told)
        for noun, number in asked
    )


def calls_someone(noun: str, sentence: str) -> bool:
    """Whether `sentence` says that someone is a `noun`."""
    return bool(re.search(rf"(?:\bis|'s|\bas) an? (?:\w+ )?{noun}\b", sentence, re.IGNORECASE))

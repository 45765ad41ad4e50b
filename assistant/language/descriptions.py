"""The plain English forms in which a sentence says what someone or something is."""

import re

OWN_NAME = re.compile(r"My name is ([A-Z][\w-]+(?: [A-Z][\w-]+)*)")
AGE = re.compile(r"\b(?:is|am|\w+'[sm]) \d{1,3}\W*$")
# As in "My locker is number 12".
SLOT = re.compile(r"(?:My|Our|\w+'s) (?P<slot>[\w' -]{2,40}?) (?:is|are) (?:now |called |named )*(?P<value>.+)")
# As in "her husband Jon, a baker".
APPOSITION = re.compile(r"\b(?:[Mm]y|[Oo]ur|her|his) (?P<person>\w+ [A-Z]\w+), (?P<role>an? \w+)")
_DESCRIPTION = re.compile(r"\b(?:the|my|our) (\w+)", re.IGNORECASE)


def descriptions_in(text: str) -> list[tuple[str, str]]:
    """Lists each phrase such as "the vet", with its noun."""
    return [(found[0], found[1]) for found in _DESCRIPTION.finditer(text)]


def calls_someone(noun: str, sentence: str) -> bool:
    """Whether `sentence` says that someone is a `noun`."""
    return bool(re.search(rf"(?:\bis|'s|\bas) an? (?:\w+ )?{noun}\b", sentence, re.IGNORECASE))

"""Works out whom or what a claim is about."""

import re

from assistant.language.attributes import TOPICS
from assistant.language.cues import names
from assistant.language.reader import Reader
from assistant.language.subjects import Subject, people_in, relations_in, subject_of, titled_in
from assistant.language.terms import terms
from assistant.language.times.dates import NEVER_NAMES, without_dates
from assistant.language.voice import names_the_speaker
from assistant.sleep.claims import Claim
from storage.records import ME


def subject_in(claim: Claim, reader: Reader) -> Subject:
    """Returns whom or what a claim is about. The model's word counts if the claim names them, and not the writer."""
    by_grammar, reading = subject_of(claim.text), reader.read(claim.text)
    if titled := [person for person in titled_in(claim.text) if claim.text.startswith(person.about)]:
        is_treatment = reading.attribute == "medication" or names_the_speaker(claim.text)
        return Subject(ME) if is_treatment else titled[0]
    if by_grammar and by_grammar.about != ME:
        return by_grammar
    named = [
        name for name in names(f"- {without_dates(claim.text)}") if name.lower().removesuffix("s") not in NEVER_NAMES
    ]
    introduced = [name for name in named if not claim.text.startswith(name)]
    relations = relations_in(claim.slot or "") or relations_in(claim.text) or {reading.attribute} & {"partner"}
    if len(relations) == len(introduced) == 1 and reading.attribute in TOPICS["people"]:  # as in "I am married to Jo"
        return Subject(introduced[0], min(relations))
    opening = next((name for name in named if claim.text.startswith(name)), None)
    if by_grammar or not opening or claim.text.startswith(f"{opening} and I "):
        return Subject(ME)
    if reading.attribute == "allergy" and claim.text.startswith(f"{opening} to "):  # it has dropped its "I am"
        return Subject(ME)
    # Any first word has a capital, so it is a name only if the claim is said to be about it.
    return Subject(ME if set(terms(opening)).isdisjoint(terms(claim.about or "")) else opening)


def introduced(subject: Subject, sentence: str) -> Subject:
    """Gives a name the relation that the sentence puts before it, since the model often drops "my sister"."""
    spelt = re.sub(rf"(?i)\b{re.escape(subject.about)}\b", lambda _: subject.about, sentence)
    return next((person for person in people_in(spelt) if person.about == subject.about), subject)

"""Makes claims stand alone, where the model left them leaning on each other."""

import re
from collections.abc import Iterator, Sequence

from assistant.language.cues import NEGATION, closest, key_terms, names
from assistant.language.numbers import numbers
from assistant.language.questions import is_question
from assistant.language.reader import Reader
from assistant.language.subjects import PRONOUN, Subject, people_in, titled_in
from assistant.language.terms import terms
from assistant.language.times.dates import is_past, without_dates
from assistant.language.voice import FIRST_PERSON, POINTER, says_i
from assistant.sleep.background import Background
from assistant.sleep.claims import Claim
from assistant.sleep.subjects import subject_in

SHORT_REMARK = 8  # words


def standing_alone(
    claims: Sequence[Claim], sentences: Sequence[str], background: Background, reader: Reader
) -> list[Claim]:
    return _without_repeats(list(_completed(claims, sentences, background, reader)))


def _completed(
    claims: Sequence[Claim], sentences: Sequence[str], background: Background, reader: Reader
) -> Iterator[Claim]:
    """Spells out a leading "she", and joins "I loved it" to the claim before. A small model leaves both."""
    people = [person for line in background.lines for person in people_in(line.words)]
    people += [subject_in(claim, reader) for claim in (background.earlier.claims if background.earlier else ())]
    held: Claim | None = None
    for claim in claims:
        sentence = closest(claim.text, list(sentences))
        if pronoun := PRONOUN.match(claim.text):
            claim = _with_the_person(claim, pronoun, people)
        claim = _with_its_amount(claim, sentence, claims)
        if held and _continues(claim.text) and closest(held.text, list(sentences)) == sentence:
            held = held._replace(text=f"{held.text} {claim.text}")
            continue
        if held and _lacks_its_matter(claim, sentence) and (named := _names_in(held)):
            claim = claim._replace(text=f"{claim.text.rstrip('.')} (to do with {' and '.join(named)}).")
        people += [
            *people_in(sentence),
            *people_in(claim.text),
            *titled_in(claim.text),
            subject_in(claim, reader),
        ]
        yield from [held] if held else []
        held = claim
    yield from [held] if held else []


def _with_the_person(claim: Claim, pronoun: re.Match[str], people: Sequence[Subject]) -> Claim:
    if not (person := next((each for each in reversed(people) if each.fits(pronoun["pronoun"])), None)):
        return claim
    rest = claim.text[pronoun.end() :]
    # The heads read "Ola's deaf" as a thing of Ola's.
    is_a_state = pronoun["contraction"] and not (is_past(rest) or rest.startswith(" been "))
    ending = " is" if is_a_state else "'s" * bool(pronoun["pronoun"] in ("His", "Her") or pronoun["contraction"])
    text = person.about + (" will" if pronoun[0].endswith("ll") else ending) + rest
    return claim._replace(text=text[0].upper() + text[1:], about=person.about)


def _with_its_amount(claim: Claim, sentence: str, claims: Sequence[Claim]) -> Claim:
    """Of "rowed again, 8k today" a small model keeps "I rowed again". The user's own words then stand."""
    is_lost = numbers(sentence).difference(*(numbers(each.text) for each in claims))
    opens_alike = claim.text.split()[:2] == ["I", sentence.split()[0].lower()]
    is_one_remark = len(sentence.split()) <= SHORT_REMARK and not is_question(sentence)
    return (
        claim._replace(text=f"I {sentence[0].lower()}{sentence[1:].rstrip('.!')}.")
        if is_lost and opens_alike and is_one_remark
        else claim
    )


def only_points(claim: str) -> bool:
    """As in "I loved it", "5k" or "It is on 3 May"."""
    if numbers(claim):
        rest = without_dates(claim)
        return len(claim.split()) <= 2 or bool(POINTER.search(rest) and not (key_terms(rest) or numbers(rest)))
    return bool(POINTER.search(claim)) and len(key_terms(claim)) < 3 and not names(claim)


def _continues(claim: str) -> bool:
    """Whether a claim makes sense only after the one before, as "I did 14 miles" and "Her name is Oda" do."""
    is_a_bare_amount = numbers(claim) and says_i(claim) and is_past(claim) and len(key_terms(claim)) <= 1
    return bool(only_points(claim) or PRONOUN.match(claim) or is_a_bare_amount)


def _lacks_its_matter(claim: Claim, sentence: str) -> bool:
    """As in "The deadline is 3 May", which does not say of what. The model's own words add nothing."""
    rest = without_dates(claim.text)
    is_bare = not (FIRST_PERSON.search(rest) or names(rest) or claim.about)
    return is_bare and rest != claim.text and len((key_terms(rest) & key_terms(sentence)) - {"am", "pm"}) <= 1


def _names_in(claim: Claim) -> list[str]:
    titled = [person.about for person in titled_in(claim.text)]
    named = [*titled, *names(without_dates(claim.text))]
    return [name for name in named if not any(name in other and name != other for other in titled)][:2]


def _without_repeats(claims: Sequence[Claim]) -> list[Claim]:
    """Drops a claim that only says a part of what another does, as "I ran again" does beside "I ran 6k"."""

    def content(claim: Claim) -> set[str]:
        return set(terms(claim.text)) | {found.lower() for found in NEGATION.findall(claim.text)}

    def is_within(claim: Claim, other: Claim) -> bool:
        is_later_twin = content(claim) == content(other) and claims.index(claim) > claims.index(other)
        is_of_one_thing = claim.slot == other.slot is not None or is_past(claim.text)
        return (content(claim) < content(other) or is_later_twin) and is_of_one_thing

    return [claim for claim in claims if not any(is_within(claim, other) for other in claims)]

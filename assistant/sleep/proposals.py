"""Turns the model's claims about a passage into facts: verified, worth keeping, with a subject and a date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from dataclasses import replace as revised

from msgspec.structs import replace

from assistant.language.attributes import ATTRIBUTES, HAPPENINGS, OTHER, TOPICS
from assistant.language.clause import CHANGES
from assistant.language.cues import NEGATION, clauses, closest, key_terms, names
from assistant.language.detection import locale_of
from assistant.language.locale import ENGLISH
from assistant.language.numbers import numbers
from assistant.language.questions import is_question
from assistant.language.reader import Classification, Reader
from assistant.language.slips import draws_a_contrast
from assistant.language.statements import leads_to_material, worth_of
from assistant.language.subjects import PRONOUN, Subject, people_in, relations_in, subject_of, titled_in
from assistant.language.terms import share_found, terms
from assistant.language.times.dates import NEVER_NAMES, date_of, is_past, mentions, without_dates
from assistant.language.times.spans import day_in
from assistant.language.voice import FIRST_PERSON, POINTER, names_the_speaker, says_i, with_i_spelt_out
from assistant.memory.facts import new_fact
from assistant.sleep.background import KNOWN, Background
from assistant.sleep.claims import Claim
from assistant.sleep.prompt import tidied
from assistant.sleep.verify import is_supported, novelty_against
from models.encoders import Verifier
from storage.records import ME, Fact, Message, Span

LEAST_WORTH, LEAST_WORTH_IF_VAGUE = 0.25, 0.6
LEAST_WORTH_IF_UNSURE = 0.05  # for another language, and for news of somebody who is named
LEAST_WORTH_UNPROPOSED = 0.7
LEAST_WORDS = 3


@dataclass(frozen=True)
class Passage:
    """Some sentences of a message, with what is needed to understand them."""

    message: Message
    sentences: Sequence[str]
    hearsay: Sequence[str]  # those of the sentences in which "I" is somebody else
    background: Background
    requested: set[str]  # the terms of the items and reminders that tools made of the message
    reader: Reader
    verifier: Verifier

    def facts_of(self, claims: Sequence[Claim]) -> Iterator[Fact]:
        """Yields a fact for each claim that the passage bears out and that is worth keeping."""
        accepted = [claim for claim in claims if self._is_borne_out(claim.text)]
        accepted += self._in_own_words(accepted)
        passage = " ".join(self.sentences)
        kept = _without_repeats(list(self._standing_alone(accepted)))
        for claim in kept:
            sentence, reading = self._sentence_of(claim.text), self.reader.read(claim.text)
            if reading.attribute == OTHER and claim.slot in ATTRIBUTES:  # the model knows more words than the head
                reading = revised(reading, attribute=str(claim.slot))
            subject = _introduced(subject_in(claim, self.reader), sentence)
            takes_anothers_i = sentence in self.hearsay and (subject.about == ME or says_i(claim.text))
            if not takes_anothers_i and self._is_worth_keeping(claim.text, reading, sentence):
                drawn_on = self.background.sources_of(claim.text, passage)
                when = self._when(claim.text, reading, sentence, kept)
                fact = new_fact(claim.text, self.message, subject, reading, when, drawn_on)
                is_borrowed = set(self.background.sources_of(claim.slot or "", passage)) - set(drawn_on)
                yield replace(fact, slot=None if is_borrowed else claim.slot, quote=self._span_of(sentence))

    def _sentence_of(self, claim: str) -> str:
        return closest(claim, list(self.sentences))

    def _is_borne_out(self, claim: str) -> bool:
        """Tries the claim against its own sentence first, since the verifier loses its way in a long premise."""
        sentence, passage = self._sentence_of(claim), " ".join(self.sentences)
        known = {term for line in self.background.lines if line.label == KNOWN for term in terms(line.words)}
        if all(map(novelty_against(passage), (key_terms(claim) | numbers(claim) or set(terms(claim))) - known)):
            return False  # it only repeats the background, or the prompt's examples
        about_it = key_terms(claim) - set(terms(" ".join(names(f"- {claim}"))))
        if not (subject_of(claim) or numbers(claim)) and about_it and all(map(novelty_against(passage), about_it)):
            return False  # the model's own knowledge, as in "Voltara is a company"
        premises = dict.fromkeys([sentence, passage, *self.background.premises_for(claim, passage)])
        return any(is_supported(claim, premise, self.verifier) for premise in premises)

    def _in_own_words(self, accepted: Sequence[Claim]) -> list[Claim]:
        """Where the model left out or garbled a clause that makes sense alone, the user's own wording stands in."""
        covered = {term for claim in accepted for term in terms(claim.text)}
        parts = (
            (_as_a_sentence(part, sentence), sentence) for sentence in self.sentences for part in clauses(sentence)
        )
        return [
            Claim(text)
            for text, sentence in parts
            if (subject_of(text) or _is_foreign_news(text))
            and len(key_terms(text) & covered) < len(key_terms(text)) / 2
            if not is_question(sentence) and worth_of(text, self.reader) >= LEAST_WORTH_UNPROPOSED
            if is_supported(text, sentence, self.verifier)
        ]

    def _standing_alone(self, claims: Sequence[Claim]) -> Iterator[Claim]:
        """Spells out a leading "she", and joins "I loved it" to the claim before. A small model leaves both."""
        people = [person for line in self.background.lines for person in people_in(line.words)]
        people += [
            subject_in(claim, self.reader)
            for claim in (self.background.earlier.claims if self.background.earlier else ())
        ]
        held: Claim | None = None
        for claim in claims:
            sentence = self._sentence_of(claim.text)
            if pronoun := PRONOUN.match(claim.text):
                claim = _with_the_person(claim, pronoun, people)
            if held and _only_points(claim.text) and self._sentence_of(held.text) == sentence:
                held = held._replace(text=f"{held.text} {claim.text}")
                continue
            if held and _lacks_its_matter(claim) and (named := _names_in(held)):
                claim = claim._replace(text=f"{claim.text.rstrip('.')} (mentioned with {' and '.join(named)}).")
            people += [
                *people_in(sentence),
                *people_in(claim.text),
                *titled_in(claim.text),
                subject_in(claim, self.reader),
            ]
            yield from [held] if held else []
            held = claim
        yield from [held] if held else []

    def _is_worth_keeping(self, claim: str, reading: Classification, sentence: str) -> bool:
        only_the_slip = draws_a_contrast(sentence) and NEGATION.search(claim) and not draws_a_contrast(claim)
        if only_the_slip or PRONOUN.match(claim) or is_question(claim) or "*" in claim:
            return False
        particular = bool(names(claim) or numbers(claim))
        is_a_scrap = len(claim.split()) < LEAST_WORDS and not subject_of(claim)
        if not (key_terms(claim) or particular) or _only_points(claim) or is_a_scrap:
            return False
        if self._retells_a_request(claim, reading, sentence) or leads_to_material(claim.rstrip("."), self.reader):
            return False
        vague = not particular and (reading.attribute == OTHER or bool(POINTER.search(claim)))
        worth = (1 - reading.junk) * worth_of(claim, self.reader)
        if locale_of(claim) != ENGLISH:
            return worth >= (
                LEAST_WORTH if reading.attribute == OTHER and not numbers(claim) else LEAST_WORTH_IF_UNSURE
            )
        if names(claim) and people_in(claim):
            return worth >= LEAST_WORTH_IF_UNSURE
        return worth >= (LEAST_WORTH_IF_VAGUE if vague else LEAST_WORTH)

    def _retells_a_request(self, claim: str, reading: Classification, sentence: str) -> bool:
        """Whether a claim is made of a tool request's own words, as "Tea is on the list" is. What it tells stays."""
        if self.requested and key_terms(without_dates(claim)) <= self.requested:
            return True
        if not (request := self.reader.parser.request_in(sentence)):
            return False
        if reading.attribute in (OTHER, *HAPPENINGS) and CHANGES.issuperset(self.message.acts):
            return True
        return not set(terms(request["noun"])).isdisjoint(terms(claim)) or self.reader.parser.asks_for_a_change(claim)

    def _when(self, claim: str, reading: Classification, sentence: str, claims: Sequence[Claim]) -> str | None:
        """Finds a claim's date. The model often leaves that behind in the sentence, where no other claim has it."""
        said_on, locale = self.message.at.date(), locale_of(sentence)
        if locale != ENGLISH:
            return day_in(claim, said_on, locale, backwards=reading.stance != "holds")
        if own := date_of(claim, said_on):
            return own
        is_an_occasion = reading.stance in ("began", "ended", "once")
        if not (is_an_occasion or reading.attribute in HAPPENINGS):
            return None
        taken = [set(terms(each.text)) for each in claims if date_of(each.text, said_on)]
        scopes = [closest(claim, clauses(sentence)), sentence if is_an_occasion else ""]
        found = ((mention, scope[slice(*mention.span)]) for scope in scopes for mention in mentions(scope, said_on))
        free = (mention for mention, words in found if not any(share_found(words, each) >= 1 / 2 for each in taken))
        return next((mention.iso for mention in free), None)

    def _span_of(self, sentence: str) -> Span | None:
        start = self.message.text.find(sentence)
        return (start, start + len(sentence)) if start >= 0 else None


def _is_foreign_news(clause: str) -> bool:
    """Other languages often put no "I" first, so there a number has to show that a clause tells something."""
    return locale_of(clause) != ENGLISH and bool(numbers(clause)) and len(clause.split()) > LEAST_WORDS


def _as_a_sentence(clause: str, sentence: str) -> str:
    return tidied(with_i_spelt_out(clause) if locale_of(sentence) == ENGLISH else clause, clause)


def _introduced(subject: Subject, sentence: str) -> Subject:
    """Gives a name the relation that the sentence puts before it, since the model often drops "my sister"."""
    spelt = re.sub(rf"(?i)\b{re.escape(subject.about)}\b", lambda _: subject.about, sentence)
    return next((person for person in people_in(spelt) if person.about == subject.about), subject)


def _with_the_person(claim: Claim, pronoun: re.Match[str], people: Sequence[Subject]) -> Claim:
    if not (person := next((each for each in reversed(people) if each.fits(pronoun["pronoun"])), None)):
        return claim
    ending = "'s" if pronoun["pronoun"] in ("His", "Her") or pronoun["contraction"] else ""
    text = person.about + ending + claim.text[pronoun.end() :]
    return claim._replace(text=text[0].upper() + text[1:], about=person.about)


def _only_points(claim: str) -> bool:
    """As in "I loved it", or "5k"."""
    if numbers(claim):
        return len(claim.split()) <= 2
    return bool(POINTER.search(claim)) and len(key_terms(claim)) < 3 and not names(claim)


def _lacks_its_matter(claim: Claim) -> bool:
    """As in "The deadline is 3 May", which does not say of what."""
    rest = without_dates(claim.text)
    is_bare = not (FIRST_PERSON.search(rest) or names(rest) or claim.about)
    return is_bare and rest != claim.text and len(key_terms(rest) - {"am", "pm"}) <= 1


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
    # Any first word has a capital, so it is a name only if the claim is said to be about it.
    return Subject(ME if set(terms(opening)).isdisjoint(terms(claim.about or "")) else opening)

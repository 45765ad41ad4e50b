"""Turns the model's claims about a passage into facts: verified, worth keeping, with a subject and a date."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as revised

from msgspec.structs import replace

from assistant.language.attributes import ATTRIBUTES, HAPPENINGS, OTHER
from assistant.language.clause import CHANGES, only_tell
from assistant.language.cues import HEDGE, NEGATION, clauses, closest, key_terms, names
from assistant.language.detection import locale_of
from assistant.language.locale import ENGLISH
from assistant.language.numbers import numbers
from assistant.language.questions import is_question
from assistant.language.reader import Classification, Reader
from assistant.language.sentences import sentences
from assistant.language.slips import draws_a_contrast, may_correct, only_corrects
from assistant.language.statements import leads_to_material, worth_of
from assistant.language.subjects import PRONOUN, people_in, subject_of, with_relations_as_in
from assistant.language.terms import share_found, terms
from assistant.language.times.dates import date_of, is_past, mentions, what_is_moved, without_dates
from assistant.language.times.spans import day_in
from assistant.language.voice import OTHERS, POINTER, says_i, with_i_spelt_out
from assistant.memory.facts import new_fact
from assistant.sleep.background import KNOWN, Background
from assistant.sleep.claims import Claim
from assistant.sleep.completing import only_points, standing_alone
from assistant.sleep.subjects import introduced, subject_in
from assistant.sleep.tidying import tidied
from assistant.sleep.verify import is_supported, novelty_against, takes_a_name_for_a_word
from models.encoders import Verifier
from storage.records import ME, Fact, Message, Span

LEAST_WORTH, LEAST_WORTH_IF_VAGUE = 0.25, 0.6
LEAST_WORTH_IF_UNSURE = 0.05  # for another language, and for news of somebody who is named
LEAST_WORTH_UNPROPOSED, LEAST_WORTH_AS_IT_STANDS = 0.7, 0.9
LEAST_WORDS, LONGEST_REMARK = 3, 14


@dataclass(frozen=True)
class Passage:
    """Some sentences of a message, with what is needed to understand them."""

    message: Message
    written: Mapping[str, str]  # each sentence as it was typed, and with its punctuation
    hearsay: Sequence[str]  # those of the sentences in which "I" is somebody else
    background: Background
    requested: set[str]  # the terms of the items and reminders that tools made of the message
    reader: Reader
    verifier: Verifier

    @property
    def sentences(self) -> list[str]:
        return list(self.written)

    def facts_of(self, claims: Sequence[Claim]) -> Iterator[Fact]:
        """Yields a fact for each claim that the passage bears out and that is worth keeping."""
        said = " ".join(self.sentences)
        claims = [claim._replace(text=with_relations_as_in(said, claim.text)) for claim in claims]
        accepted = [claim for claim in claims if self._is_borne_out(claim.text)]
        kept = standing_alone(accepted, self.sentences, self.background, self.reader)
        facts = list(filter(None, (self._fact_of(claim, kept) for claim in kept)))
        if len(facts) == 1 and self._loses_what_is_planned(facts[0]) and (own := self._left_out([])):
            facts = [self._fact_of(own[0], own) or facts[0]]
        yield from facts
        for claim in self._in_own_words(facts) or self._left_out(facts):
            if (fact := self._fact_of(claim, kept)) and (fact.attribute != OTHER or numbers(claim.text) or not kept):
                yield fact

    def _fact_of(self, claim: Claim, others: Sequence[Claim]) -> Fact | None:
        sentence, reading = self._sentence_of(claim.text), self.reader.read(claim.text)
        # The model knows more words than the head, but files "My legs ache" under health too.
        if reading.attribute == OTHER and claim.slot in ATTRIBUTES and not _is_of_a_possession(claim.text):
            reading = revised(reading, attribute=str(claim.slot))
        subject = introduced(subject_in(claim, self.reader), sentence)
        takes_anothers_i = sentence in self.hearsay and (subject.about == ME or says_i(claim.text))
        if takes_anothers_i or not self._is_worth_keeping(claim.text, reading, sentence):
            return None
        passage = " ".join(self.sentences)
        drawn_on = self.background.sources_of(claim.text, passage)
        is_borrowed = set(self.background.sources_of(claim.slot or "", passage)) - set(drawn_on)
        when = self._when(claim.text, reading, sentence, others)
        fact = new_fact(claim.text, self.message, subject, reading, when, drawn_on)
        return replace(fact, slot=None if is_borrowed else claim.slot, quote=self._span_of(sentence))

    def _sentence_of(self, claim: str) -> str:
        return closest(claim, self.sentences)

    def _is_borne_out(self, claim: str) -> bool:
        """Tries the claim against its own sentence first, since the verifier loses its way in a long premise."""
        sentence, passage = self._sentence_of(claim), " ".join(self.sentences)
        known = {term for line in self.background.lines if line.label == KNOWN for term in terms(line.words)}
        if all(map(novelty_against(passage), (key_terms(claim) | numbers(claim) or set(terms(claim))) - known)):
            return False  # it only repeats the background, or the prompt's examples
        if locale_of(claim, locale := locale_of(passage)) != locale:
            return False
        about_it = key_terms(claim) - set(terms(" ".join(names(f"- {claim}"))))
        if not (subject_of(claim) or numbers(claim)) and about_it and all(map(novelty_against(passage), about_it)):
            return False  # the model's own knowledge, as in "Voltara is a company"
        written = " ".join(self.written.values())
        if locale == ENGLISH and takes_a_name_for_a_word(claim, written):
            return False
        premises = dict.fromkeys([sentence, passage, written, *self.background.premises_for(claim, written)])
        return any(is_supported(claim, premise, self.verifier) for premise in premises)

    def _in_own_words(self, learnt: Sequence[Fact]) -> list[Claim]:
        """Where the model left out or garbled a clause that makes sense alone, the user's own wording stands in."""
        covered = {term for fact in learnt for term in terms(fact.text)}
        each = (sentence for written in self.written.values() for sentence in sentences(written))
        parts = ((_as_a_sentence(part, sentence), sentence) for sentence in each for part in clauses(sentence))
        return [
            Claim(text)
            for text, sentence in parts
            if (subject_of(text) or _is_foreign_news(text))
            and len(key_terms(text) & covered) < len(key_terms(text)) / 2
            if not is_question(sentence) and worth_of(text, self.reader) >= LEAST_WORTH_UNPROPOSED
            if is_supported(text, sentence, self.verifier)
        ]

    def _loses_what_is_planned(self, fact: Fact) -> bool:
        """As "The van is free on 3 May" does of "mot for the van is 3 may". Nothing could then move that plan."""
        remark = self.message.text
        named = what_is_moved(remark) or next(filter(key_terms, remark.split()), "")
        return bool(fact.when) and not is_past(named) and any(map(novelty_against(fact.text), key_terms(named)))

    def _left_out(self, learnt: Sequence[Fact]) -> list[Claim]:
        """Returns a typed remark as it stands, if it surely tells something and no claim of it was borne out."""
        remark, acts = self.message.text, self.message.acts
        if learnt or self.hearsay or self.sentences != [remark] or not only_tell(acts):
            return []
        stands_alone = len(remark.split()) <= LONGEST_REMARK and not (POINTER.search(remark) or OTHERS.search(remark))
        is_news = worth_of(remark, self.reader) >= LEAST_WORTH_AS_IT_STANDS and not may_correct(remark)
        is_plain = not (HEDGE.search(remark) or NEGATION.search(remark))
        return [Claim(tidied(with_i_spelt_out(remark), remark))] if stands_alone and is_news and is_plain else []

    def _is_worth_keeping(self, claim: str, reading: Classification, sentence: str) -> bool:
        only_the_slip = draws_a_contrast(sentence) and NEGATION.search(claim) and not draws_a_contrast(claim)
        if (
            only_the_slip
            or only_corrects(claim, sentence)
            or PRONOUN.match(claim)
            or is_question(claim)
            or "*" in claim
        ):
            return False
        particular = bool(names(claim) or numbers(claim))
        is_a_scrap = len(claim.split()) < LEAST_WORDS and (claim.startswith("My ") or not subject_of(claim))
        if not (key_terms(claim) or particular) or only_points(claim) or is_a_scrap:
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
        if is_past(sentence) and not (self.requested or request["noun"]):
            return False  # "it was pushed to Friday" asks for nothing
        if self.message.acts and not (self.requested or request["noun"]) and not CHANGES.issuperset(self.message.acts):
            return False  # it was read as news when it was typed, and no tool took it up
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
    """Starts at the "I" of a clause such as "you should know I have gout", which names nobody before that."""
    if locale_of(sentence) != ENGLISH:
        return tidied(clause, clause)
    text = tidied(with_i_spelt_out(clause), clause)
    lead, i, rest = text.partition(" I ")
    return f"I {rest}" if i and not (subject_of(text) or names(lead)) else text


def _is_of_a_possession(claim: str) -> bool:
    return claim.startswith("My ") and not people_in(claim)

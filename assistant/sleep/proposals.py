"""Turns the model's proposals for one sentence into facts: verified, worth keeping, with a subject and a date."""

import math
from collections.abc import Iterator

from assistant.language.attributes import OTHER
from assistant.language.claims import without_doer, without_lead_in
from assistant.language.clause import CHANGES
from assistant.language.cues import NEGATION, clauses, closest, key_terms, names, numbers
from assistant.language.detection import locale_of
from assistant.language.moods import is_an_order
from assistant.language.parser import Parser
from assistant.language.reader import Classification
from assistant.language.slips import draws_a_contrast
from assistant.language.statements import leads_to_material
from assistant.language.subjects import PRONOUN, Subject, people_in, subject_of
from assistant.language.terms import share_found, terms
from assistant.language.times.dates import date_of
from assistant.language.voice import POINTER, opens_in_first_person
from assistant.memory.facts import new_fact
from assistant.sleep import claims
from assistant.sleep.task import SleepContext
from assistant.sleep.verify import is_supported
from storage.records import ME, Fact, Message

LEAST_WORTH, LEAST_WORTH_IF_VAGUE = 0.2, 0.7


class MessagePass:
    """One pass through a message, which remembers who was last spoken of."""

    def __init__(self, context: SleepContext, message: Message, facts_before: list[Fact]) -> None:
        self._context = context
        self._message = message
        self._people = [(Subject(fact.about or ME, fact.relation), fact.sources[0]) for fact in facts_before]

    def facts_of(self, sentence: str, proposed: list[str]) -> Iterator[Fact]:
        """Yields a fact for each proposed claim that the sentence bears out and that is worth keeping."""
        self._people += [(person, self._message.id) for person in people_in(sentence)]
        accepted = self._verified(sentence, proposed)
        for clause in _skipped_clauses(sentence, accepted):
            accepted += self._verified(clause, claims.split(clause, self._message, self._context))
        for proposal in accepted:
            claim, subject, source = self._without_pronoun(proposal)
            reading = self._context.runtime.reader.read(claim)
            if not PRONOUN.match(claim) and self._is_worth_keeping(claim, reading, sentence):
                if subject is None:
                    is_own = reading.attribute == "name"
                    subject = Subject(ME) if is_own else claims.subject_by_name(claim, self._message, self._context)
                self._people.append((subject, source))
                when = self._when(claim, reading, sentence)
                yield new_fact(claim, self._message, subject, reading, when, also_from=source)

    def _verified(self, source: str, proposed: list[str]) -> list[str]:
        """Returns the proposals that `source` bears out.

        Where the model only garbled a simple sentence, the user's own wording stands in.
        """
        verifier = self._context.runtime.verifier
        accepted = [_as_sentence(claim) for claim in proposed if is_supported(claim, source, verifier)]
        garbled = any(terms(claim) and share_found(claim, set(terms(source))) >= 0.5 for claim in proposed)
        if not accepted and garbled and not source.endswith("?") and len(clauses(source)) == 1:
            return [_as_sentence(source)]
        return accepted

    def _without_pronoun(self, claim: str) -> tuple[str, Subject | None, str]:
        """Spells out a claim's leading pronoun.

        Returns the claim, its subject if known, and the id of the message that named the subject.
        """
        subject = subject_of(claim)
        if match := PRONOUN.match(claim):
            for person, source in reversed(self._people):
                if person.fits(match["pronoun"]):
                    ending = "'s" if match["pronoun"] in ("His", "Her") or match["contraction"] else ""
                    return _as_sentence(person.about + ending + claim[match.end() :]), subject or person, source
        return claim, subject, self._message.id

    def _is_worth_keeping(self, claim: str, reading: Classification, sentence: str) -> bool:
        only_the_slip = draws_a_contrast(sentence) and NEGATION.search(claim) and not draws_a_contrast(claim)
        if (
            is_an_order(claim, self._context.runtime.reader)
            or _is_the_tool_request(claim, sentence, self._context.runtime.reader.parser)
            or "*" in claim
            or leads_to_material(claim.rstrip("."), self._context.runtime.reader)
            or only_the_slip
            or not (key_terms(claim) or numbers(claim))
        ):
            return False
        particular = bool(names(claim) or numbers(claim))
        if POINTER.search(claim) and not particular and len(key_terms(claim)) < 3:
            return False
        states = max(
            self._context.runtime.reader.kinds(text)["statement"] for text in (claim, closest(claim, clauses(sentence)))
        )
        worth = (1 - reading.junk) * math.sqrt(states)
        vague = not particular and (reading.attribute == OTHER or bool(POINTER.search(claim)))
        return worth >= (LEAST_WORTH_IF_VAGUE if vague else LEAST_WORTH)

    def _when(self, claim: str, reading: Classification, sentence: str) -> str | None:
        """Finds a claim's date, looking in its clause too, since the model often leaves the date behind.

        An event may take its date from anywhere in the sentence.
        """
        scopes = [claim, closest(claim, clauses(sentence)), sentence if reading.stance in ("began", "ended") else ""]
        return next(filter(None, (date_of(scope, self._message.at.date()) for scope in scopes)), None)


def _is_the_tool_request(claim: str, sentence: str, parser: Parser) -> bool:
    """Whether a claim only retells a tool request, as "Tea is on the list" retells "Add tea to my list".

    What a tool request tells in passing does not count, and so is kept.
    """
    if not parser.asks_for_a_change(sentence):
        return False
    acts = parser.acts(sentence)
    request = parser.read_as(sentence, max(sorted(CHANGES), key=acts.__getitem__), locale_of(sentence))
    names_the_tool = not set(terms(request["noun"])).isdisjoint(terms(claim))
    return names_the_tool or any(map(parser.asks_for_a_change, (claim, without_doer(claim))))


def _skipped_clauses(sentence: str, accepted: list[str]) -> list[str]:
    """Returns the clauses that plainly say something, but of which the model kept nothing.

    Each gets a second try, alone.
    """
    covered = {term for claim in accepted for term in terms(claim)}
    parts = clauses(sentence)
    return [
        clause
        for clause in (parts if len(parts) > 1 else [])
        if (key_terms(clause) and key_terms(clause).isdisjoint(covered) and opens_in_first_person(clause))
        or (len(clause.split()) > 2 and not covered.issuperset(terms(" ".join(names(clause)))))
    ]


def _as_sentence(clause: str) -> str:
    clause = without_lead_in(clause)
    return clause[0].upper() + clause[1:] + ("." if clause[-1].isalnum() else "")

"""Checks whether the excerpts bear out a reply. A small model invents an answer rather than say that they hold none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.answers.citations import content
from assistant.answers.excerpts import Excerpt
from assistant.answers.grounding import is_grounded
from assistant.base.clock import spell_day
from assistant.language.cues import names
from assistant.language.detection import is_english, locale_of
from assistant.language.locale import ENGLISH
from assistant.language.numbers import numbers
from assistant.language.questions import as_statement, form_of
from assistant.language.replies import admits_ignorance, verdict_in, without_afterthought, without_attribution
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates
from assistant.language.times.periods import without_times
from assistant.language.voice import in_first_person, in_the_singular
from assistant.recall.query import Query
from models.encoders import Verifier

Trust = Literal["given", "once checked", "none"]

LEAST_ENTAILMENT = 0.5
POSSIBLE, SURE = -5.0, 3.0  # on the finder's scale
SAME_TOPIC = 0.8


def is_sure(excerpt: Excerpt) -> bool:
    """Whether the finder's confidence, backed by the reranker or the topic, shows that the excerpt has the answer."""
    return (excerpt.confidence >= SURE and excerpt.is_related) or (
        excerpt.confidence >= POSSIBLE and excerpt.topic >= SAME_TOPIC
    )


def _gives_the_answer(excerpt: Excerpt, added: set[str]) -> bool:
    """Whether the words that a reply `added` to the question repeat a sure finding in the excerpt.

    The verifier balks at "daily" or "town", so the finder may vouch for such a reply.
    """
    if not (excerpt.finding and content(excerpt.finding.text) & added) or len(added - content(excerpt.text)) > 1:
        return False
    return is_sure(excerpt)


@dataclass(frozen=True)
class Evidence:
    """The excerpts and the hint against which a reply to `query` is checked."""

    query: Query
    excerpts: Sequence[Excerpt]
    hint: str
    verifier: Verifier

    def borne_out(self, draft: str) -> str | None:
        """Returns `draft`, or as much of it as the evidence bears out, or None if no part holds."""
        if admits_ignorance(draft):
            return None
        return next(filter(self._holds, dict.fromkeys(self._versions_of(draft.strip()))), None)

    def _versions_of(self, draft: str) -> Iterator[str]:
        """Yields the draft without invented list items, then also without a remark. The model likes to add both."""
        for name in self._invented_names(draft):
            draft = re.sub(rf"(?:,? and|,) {re.escape(name)}(?=[,.]|$)", "", draft)
        yield draft
        yield without_afterthought(draft)

    def _holds(self, reply: str) -> bool:
        notes = [excerpt.text for excerpt in self.excerpts]
        if not is_english(" ".join([self.query.text, *notes[:1]])) or locale_of(self.query.text) != ENGLISH:
            return is_grounded(reply, self.query.text, notes, locale_of(" ".join([self.query.text, *notes[:1]])))
        if self._invented_names(reply) or numbers(reply) - numbers(self._known):
            return False
        if self.query.of_a_reply or any(
            excerpt.speaker for excerpt in self.excerpts
        ):  # the verifier loses track of who is who
            added = content(reply) - content(self.query.text)
            return not added or not added.isdisjoint(content(self._known))
        if form_of(self.query.text) == "count" and numbers(reply) & numbers(self.hint):
            return True
        return all(map(self._follows, self._claims_in(reply)))

    def _claims_in(self, reply: str) -> list[str]:
        """Returns the claims that must hold for the reply to be true.

        A yes affirms the question, whatever follows. A no, or a yes to "any", may rest on its reason alone.
        """
        if not (verdict := verdict_in(reply)):
            return [reply]
        reason, stated = verdict.reason, as_statement(self.query.text, affirmed=verdict.is_yes)
        reason_suffices = reason and (not verdict.is_yes or " any" in self.query.text)
        return [reason] if reason_suffices else list(filter(None, [reason, stated])) or [reply]

    def _follows(self, sentence: str) -> bool:
        claim = in_first_person(without_attribution(sentence))
        # Code has already chosen the excerpts by their time, and the verifier cannot reckon with times.
        claim = claim if form_of(self.query.text) == "date" else without_times(claim)
        added = content(claim) - content(self.query.text)
        used = [excerpt for excerpt in self.excerpts if content(excerpt.text) & (added or content(claim))]
        if added and any(_gives_the_answer(excerpt, added) for excerpt in used):
            return True
        texts = [excerpt.text for excerpt in used]
        # The verifier does not see that "we moved to Bath last week" tells where I live.
        plainer = (in_the_singular(without_dates(excerpt.words)) for excerpt in used)
        premises = dict.fromkeys([*texts, " ".join(texts), *plainer])
        return any(self.verifier.entailment(premise, claim) >= LEAST_ENTAILMENT for premise in premises if premise)

    def _invented_names(self, reply: str) -> list[str]:
        known = set(terms(self._known))
        return [name for name in names(reply) if known.isdisjoint(terms(name))]

    @property
    def _known(self) -> str:
        dated = (f"{excerpt.speaker or ''} {excerpt.text} {spell_day(excerpt.said_on)}" for excerpt in self.excerpts)
        return " ".join([self.query.text, self.hint, *dated])

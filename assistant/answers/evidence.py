"""Checks whether the excerpts bear out a reply. A small model invents an answer rather than say that they hold none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.answers.citations import content
from assistant.answers.excerpts import Excerpt
from assistant.answers.fit import matter_named
from assistant.answers.grounding import is_grounded
from assistant.answers.people_asked import gives_the_user_anothers
from assistant.base.clock import spell_day
from assistant.language.attributes import HAPPENINGS
from assistant.language.clause import likeliest
from assistant.language.cues import key_terms, names
from assistant.language.detection import is_english, locale_of
from assistant.language.lemmas import in_base_forms
from assistant.language.locale import ENGLISH
from assistant.language.numbers import numbers
from assistant.language.quantities import in_figures, quantities
from assistant.language.questions import as_statement, form_of, is_open_question, offers_a_choice
from assistant.language.replies import admits_ignorance, verdict_in, without_afterthought, without_attribution
from assistant.language.sentences import sentences
from assistant.language.spelling import with_names_as_in, without_a_guessed_currency, written_out
from assistant.language.subjects import people_in
from assistant.language.sums import without_thousands
from assistant.language.terms import terms
from assistant.language.times.dates import is_past, without_dates
from assistant.language.times.periods import without_times
from assistant.language.voice import (
    in_first_person,
    in_second_person,
    in_the_singular,
    opens_in_first_person,
)
from assistant.recall.query import Query
from models.encoders import Verifier

Trust = Literal["given", "once checked", "none"]

LEAST_ENTAILMENT = 0.5
POSSIBLE, LIKELY, SURE = -5.0, 1.0, 3.0  # on the finder's scale
SAME_TOPIC = 0.8


def is_sure(excerpt: Excerpt) -> bool:
    """Whether the finder's confidence, backed by the reranker or the topic, shows that the excerpt has the answer."""
    return (excerpt.confidence >= SURE and excerpt.is_related) or (
        excerpt.confidence >= POSSIBLE and excerpt.topic >= SAME_TOPIC
    )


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
        draft = self._without_its_own_additions(draft)
        if re.match(r"(?:I|My)\b", draft.strip()) and locale_of(draft) == ENGLISH and not self.query.of_a_reply:
            if re.search(r"\byour?\b", draft):  # it speaks of itself
                return None
            draft = in_second_person(draft.strip())  # it has taken over the "I" of the notes
        return next(filter(self._holds, dict.fromkeys(self._versions_of(draft.strip()))), None)

    def _without_its_own_additions(self, draft: str) -> str:
        """Takes out an opening apology and a currency that nobody named, and gives names the user's spelling."""
        opening, *rest = sentences(draft) or [""]
        if rest and opens_in_first_person(opening) and content(opening).isdisjoint(content(self._known)):
            draft = draft.strip().removeprefix(opening).strip()
        return with_names_as_in(self._told, without_a_guessed_currency(draft, self._known))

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
        if self._invented_names(reply) or self._has_a_new_amount(reply):
            return False
        if self._only_repeats_the_question(reply):
            return False
        if self.query.of_a_reply or any(excerpt.speaker for excerpt in self.excerpts):
            return self._draws_on_the_excerpts(reply)  # the verifier loses track of who is who
        if form_of(self.query.text) == "count" and numbers(reply) & numbers(self.hint):
            return True
        if self._only_gives_the_day(reply):
            return True
        return self._is_a_sure_finding(reply) or all(map(self._follows, self._claims_in(reply)))

    def _only_gives_the_day(self, reply: str) -> bool:
        """Whether it adds only the day that an answering excerpt names. The verifier balks at fillers."""
        if form_of(self.query.text) != "date" or not self.hint or self.hint not in reply:
            return False
        is_named = any(self.hint in each.text and (each.relevance or 0) > 0 for each in self.excerpts)
        return is_named and content(reply) <= content(f"{self.query.text} {self.hint}")

    def _is_a_sure_finding(self, reply: str) -> bool:
        """A bare "Friday" is no claim that the verifier could judge."""
        same = (each for each in self.excerpts if each.answer.casefold().rstrip(".") == reply.casefold().rstrip("."))
        question = self.query.text
        likely = (each for each in same if is_sure(each) or each.confidence >= LIKELY)
        return any(not gives_the_user_anothers(f"I {reply}", each.words, question) for each in likely)

    def _only_repeats_the_question(self, reply: str) -> bool:
        """As "You bought a kettle" does for "What did I buy before the kettle?", though that may well be true."""
        question = self.query.text
        said, asked = (set(terms(in_base_forms(text))) for text in (reply, question))
        adds_nothing = said <= asked and all(name in question for name in names(reply))
        return (
            (is_open_question(question) or self.query.of_a_reply)
            and not offers_a_choice(question)
            and adds_nothing
            and bool(said)
        )

    def _draws_on_the_excerpts(self, reply: str) -> bool:
        """A bare yes or no, or the choice of an option, needs excerpts that speak of the matter."""
        verdict, asked = verdict_in(reply), content(self.query.text)
        added = content(verdict.reason if verdict else reply) - asked
        if added and not offers_a_choice(self.query.text):
            return not added.isdisjoint(content(self._told))
        return not asked.isdisjoint(content(" ".join(each.text for each in self.excerpts)))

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
        used = [excerpt for excerpt in used if not gives_the_user_anothers(claim, excerpt.words, self.query.text)]
        if self._asks_for_a_happening and not any(map(self._is_of_the_matter, used)):
            return False
        if added and self._repeats_the_finding(claim, added):
            return True
        texts = [excerpt.text for excerpt in used]
        # The verifier does not see that "we moved to Bath last week" tells where I live.
        plainer = (in_the_singular(without_dates(excerpt.words)) for excerpt in used)
        # People drop the "I" from "paid the roofer".
        whole = (f"I {text[0].lower()}{text[1:]}" for text in texts if is_past(text.split()[0]))
        tidy = (written_out(text, claim) for text in texts if text[0].islower() or people_in(text))
        versions = dict.fromkeys([*texts, " ".join(texts), *plainer, *whole, *tidy])
        premises = filter(None, map(without_thousands, versions))
        return any(
            self.verifier.entailment(premise, without_thousands(claim)) >= LEAST_ENTAILMENT for premise in premises
        )

    @property
    def _asks_for_a_happening(self) -> bool:
        return form_of(self.query.text) == "date" and likeliest(self.query.request.attributes) in HAPPENINGS

    def _is_of_the_matter(self, excerpt: Excerpt) -> bool:
        """All appointments share a topic, and the verifier lets the day of one pass for another's."""
        is_unrivalled = excerpt.confidence >= POSSIBLE or not matter_named(self.query, self.excerpts)
        return (excerpt.is_related and is_unrivalled) or not key_terms(excerpt.words).isdisjoint(self.query.terms)

    def _repeats_the_finding(self, claim: str, added: set[str]) -> bool:
        """Whether the words that a claim `added` to the question repeat the finder's surest answer.

        The verifier balks at "daily" or "town", so it is enough that it sees no contradiction in one new word.
        """
        best = max(self.excerpts, key=lambda excerpt: excerpt.confidence, default=None)
        if not (best and best.finding and is_sure(best) and content(best.finding.text) & added):
            return False
        if gives_the_user_anothers(claim, best.words, self.query.text):
            return False
        items = (each.finding.text for each in self.excerpts if each.finding and is_sure(each))
        new = added - content(best.text) - content(" ".join(items))
        return not new or (len(new) == 1 and self.verifier.contradiction(best.text, claim) < LEAST_ENTAILMENT)

    def _has_a_new_amount(self, reply: str) -> bool:
        """Whether the reply has a number that is not known, or a known one in another unit. 90 minutes is 1.5 hours."""
        known = quantities(in_figures(self._known), with_dates=True)
        measured = [each for each in quantities(in_figures(reply)) if each.kind in ("time", "measure")]
        if not all(any(each.in_unit(amount.unit) == amount.value for each in known) for amount in measured):
            return True
        return bool(numbers(reply) - numbers(self._known) - {f"{float(each.value):g}" for each in (*measured, *known)})

    def _invented_names(self, reply: str) -> list[str]:
        known = set(terms(self._known))
        return [name for name in names(reply) if terms(name)[-1] not in known]

    @property
    def _told(self) -> str:
        dated = (f"{excerpt.speaker or ''} {excerpt.text} {spell_day(excerpt.said_on)}" for excerpt in self.excerpts)
        return " ".join([self.hint, *dated])

    @property
    def _known(self) -> str:
        return f"{self.query.text} {self._told}"

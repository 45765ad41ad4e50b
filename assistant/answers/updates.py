"""Keeps what is no longer true from the model, which cannot tell an old statement from a new statement."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from assistant.answers.excerpts import REDUNDANT, Excerpt
from assistant.answers.quick_facts import QuickFacts
from assistant.language.attributes import OTHER
from assistant.language.cues import clauses, closest, key_terms
from assistant.language.moods import opening_statement
from assistant.language.questions import is_question
from assistant.language.sentences import sentences
from assistant.language.slips import Slip, may_correct, slip_between
from assistant.language.terms import share_found, terms
from assistant.language.times.dates import moves_a_day
from assistant.memory.privacy import Audience
from assistant.memory.revision import Reviser, Statement, slips_put_right
from assistant.memory.store import Memory
from assistant.recall.query import Query
from storage.records import Fact, Message, Note, Record, Summary


class Update(NamedTuple):
    """A claim that no longer holds, with the excerpt that took its place, if any did."""

    claim: str
    successor: Excerpt | None
    once_held: bool = True  # False for a slip, which was never true


@dataclass(frozen=True)
class Updates:
    """The changes to what was said, as found by sleep or in the `unslept` messages that sleep has not read yet."""

    memory: Memory
    reviser: Reviser | None  # without one, only slips are looked for
    unslept: Sequence[Message]  # oldest first
    quick_facts: Callable[[Message], QuickFacts]
    audience: Audience
    matters: Callable[[Fact], bool] = bool  # whether an unslept claim bears on the turn, and is worth weighing

    def applied_to(self, excerpt: Excerpt, query: Query) -> Iterator[Excerpt]:
        """Yields what of `excerpt` still holds, and what replaced the rest. The past stays if the query asks for it."""
        words = self._without_the_rejected(excerpt.words) if isinstance(excerpt.record, Summary) else excerpt.words
        verbatim = isinstance(excerpt.record, Message) or excerpt.place
        for claim, successor, once_held in self.of(excerpt.record):
            stating = _clauses_stating(claim, excerpt.record.text)
            if verbatim and not any(clause in words for clause in stating):
                continue
            until = successor.record.at.date() if successor else None
            if once_held and query.period and until and query.period.last < until:
                continue
            if once_held and query.of_the_past:
                yield replace(excerpt.reworded(claim), until=until or excerpt.said_on)
            if successor and verbatim and not once_held:
                successor = _in_the_users_words(successor, claim, stating, replace(excerpt, words=words))
            if successor:
                yield from self.applied_to(replace(successor, why=excerpt.why, relevance=excerpt.relevance), query)
            words = _without(stating, words) if verbatim else ""
        if words:
            yield replace(excerpt, words=words)

    def without_slips(self, excerpt: Excerpt) -> Iterator[Excerpt]:
        """Yields `excerpt` with what was never true put right or left out. What has only changed since stays."""
        words, verbatim = excerpt.words, not isinstance(excerpt.record, Fact)
        may_be_corrected = any(said.at >= excerpt.record.at and may_correct(said.text) for said in self.unslept)
        slips = replace(self, reviser=None, unslept=self.unslept if may_be_corrected else ())
        for claim, successor, once_held in slips.of(excerpt.record):
            stating = _clauses_stating(claim, excerpt.record.text)
            if not once_held and any(clause in words for clause in stating):
                if successor and verbatim:
                    successor = _in_the_users_words(successor, claim, stating, replace(excerpt, words=words))
                if successor:
                    yield replace(successor, why=excerpt.why, relevance=excerpt.relevance)
                words = _without(stating, words) if verbatim else ""
        if words:
            yield replace(excerpt, words=words)

    def of(self, record: Record) -> list[Update]:
        """Returns an update for each of the record's claims that no longer holds.

        Of a withheld fact, the update only takes the claim away, and tells neither the claim nor what replaced it.
        """
        if record.id in self.audience.withheld_in(self.memory):
            return [Update(update.claim, None, once_held=False) for update in self._of(record)]
        return self._of(record)

    def _of(self, record: Record) -> list[Update]:
        match record:
            case Fact(status="past"):
                return [self._made_in_sleep(record)]
            case Fact(speaker=None):
                return list(self._unslept([record]))
            case Message():
                stated = self.memory.facts_of(record)
                is_unread = record in self.unslept or (not stated and self._may_be_corrected(record))
                provisional = self.quick_facts(record).statements if is_unread else ()
                unread = [statement.fact for statement in provisional]
                return [*(update for fact in stated for update in self.of(fact)), *self._unslept(unread)]
            case Note():
                return self.of(record.as_message())
        return []

    def _may_be_corrected(self, said: Message) -> bool:
        """Sleep may have made no fact of a message, whose words are still found."""
        is_own = said.role == "user" and not (said.speaker or said.pasted or said.origin.is_hearsay)
        later = (each for each in self.unslept if each.at > said.at and may_correct(each.text))
        return is_own and any(key_terms(each.text) & key_terms(said.text) for each in later)

    def _without_the_rejected(self, summary: str) -> str:
        rejected = [fact.text for fact in self.memory.all(Fact) if fact.verdict == "rejected"]

        def repeats_one(sentence: str) -> bool:
            return any(share_found(claim, set(terms(sentence))) >= REDUNDANT for claim in rejected)

        return " ".join(sentence for sentence in sentences(summary) if not repeats_one(sentence))

    def _made_in_sleep(self, fact: Fact) -> Update:
        later = self.memory.get(fact.replaced_by)
        successor = Excerpt(later, later.text) if later and later.at >= fact.at else None
        return Update(fact.text, successor, self.memory.once_held(fact))

    def _unslept(self, facts: Sequence[Fact]) -> Iterator[Update]:
        """Yields the updates to facts that were all told at once."""
        left = list(facts)
        for number, message in enumerate(self._said_after(facts[0]) if facts else ()):
            open_to_it = [fact for fact in left if not fact.judged_at or message.at > fact.judged_at]
            slips = dict(slips_put_right(message, open_to_it, open_to_it if number == 0 else []))
            for fact in open_to_it:
                if update := _mending(fact, slips[fact], message) if fact in slips else self._change(fact, message):
                    left.remove(fact)
                    yield update

    def _said_after(self, fact: Fact) -> Sequence[Message]:
        """Returns the unslept messages that came after the fact was said.

        A private conversation is not stored, so only their place in `unslept` orders its messages of equal time.
        """
        places = [place for place, said in enumerate(self.unslept) if said.id in fact.sources and said.at == fact.at]
        if places:
            return self.unslept[places[-1] + 1 :]
        stated_at = self.memory.moment(fact)
        return [said for said in self.unslept if self.memory.moment(said) > stated_at]

    def _change(self, old: Fact, message: Message) -> Update | None:
        if not (self.reviser and (self.memory.get(old.id) or self.matters(old))):
            return None
        for new in self.quick_facts(message).statements:
            if is_question(new.sentence) and not opening_statement(new.sentence):
                continue
            if _may_be_news_of(old, new) and self.reviser.verdict(old, new) == "replaces":
                return Update(old.text, Excerpt(message, new.sentence))
        return None


def _may_be_news_of(old: Fact, new: Statement) -> bool:
    """A quick test, since the user waits. In long messages many clauses share a word by chance."""
    words = key_terms(old.text)
    shared = words & key_terms(new.sentence)
    is_alike = old.attribute == new.fact.attribute != OTHER or 2 * len(words & key_terms(new.fact.text)) >= len(words)
    return is_alike or (bool(shared) and (new.fact.stance in ("began", "ended") or moves_a_day(new.sentence)))


def _mending(fact: Fact, slip: Slip, correction: Message) -> Update:
    mended = Excerpt(correction, slip.mend(fact.text), mended=fact.sources[0], said=correction.text)
    return Update(fact.text, mended, once_held=False)


def _in_the_users_words(mended: Excerpt, claim: str, stating: set[str], said: Excerpt) -> Excerpt:
    """Carries a correction from a fact into the clause that it came from, if that has words which the fact dropped."""
    if said.record.id not in (mended.mended, *mended.record.sources[:1]):  # forgetting another would not reach it
        return mended
    clause = max((each for each in stating if each in said.words), key=len)
    slip = slip_between(claim, mended.words)
    if not slip or slip.mend(clause) == clause or key_terms(clause) <= key_terms(claim):
        return mended
    return mended.reworded(slip.mend(clause))


def _clauses_stating(claim: str, text: str) -> set[str]:
    parts = [part for sentence in sentences(text) for part in clauses(sentence)]
    return {closest(claim, parts), *(part for part in parts if set(terms(part)) <= set(terms(claim)))}


def _without(unwanted: set[str], text: str) -> str:
    def rest_of(sentence: str) -> str:
        if not any(clause in sentence for clause in unwanted):
            return sentence
        others = [part for part in clauses(sentence) if part not in unwanted]
        return f"{', '.join(others)}." if others else ""

    return " ".join(filter(None, map(rest_of, sentences(text))))

"""Takes out of excerpts what must not serve as evidence: slips, what has changed, orders and other people's lives."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from assistant.answers import choice
from assistant.answers.excerpts import Excerpt
from assistant.answers.quick_facts import QuickFacts
from assistant.answers.updates import Updates
from assistant.inference.runtime import Runtime
from assistant.language.cues import key_terms
from assistant.language.material import without_orders
from assistant.language.sentences import PASSAGE_CHARACTERS
from assistant.language.slips import may_correct
from assistant.language.terms import terms
from assistant.memory.extraction import awaits_sleep
from assistant.memory.privacy import Audience
from assistant.memory.revision import Reviser
from assistant.memory.store import Memory
from assistant.recall.query import Query
from storage.records import Fact, Message, R, Record

RECENT_MESSAGES = 8


class Screening:
    def __init__(self, memory: Memory, runtime: Runtime, audience: Audience) -> None:
        self._memory = memory
        self._runtime = runtime
        self._audience = audience
        self.quick_facts = lru_cache(maxsize=256)(partial(QuickFacts, reader=runtime.reader))

    def reset(self) -> None:
        """Clears the cached quick facts and the encoders' caches, which hold the user's words."""
        self.quick_facts.cache_clear()
        self._runtime.forget_texts()

    def unsaved(self, earlier: Sequence[Message]) -> list[Excerpt]:
        """Returns the latest messages of a private conversation, which no search can find."""
        unstored = [said for said in self.allowed(earlier[-RECENT_MESSAGES:]) if not self._memory.get(said.id)]
        return [Excerpt(said, said.text[:PASSAGE_CHARACTERS], {"conversation": 1.0}) for said in reversed(unstored)]

    def as_evidence(
        self, excerpts: Sequence[Excerpt], query: Query, message: Message, earlier: Sequence[Message], standing: bool
    ) -> list[list[Excerpt]]:
        """Returns each excerpt without slips, orders, other people's lives and, if `standing`, what has changed."""
        told = [excerpt.record for excerpt in excerpts if isinstance(excerpt.record, Message)]
        talks = (self._memory.conversation(name) for name in {said.conversation for said in told})
        corrections = [said for said in itertools.chain(earlier, *talks) if may_correct(said.text)]
        updates = replace(self.updates(message, [*told, *corrections]), matters=partial(bears_on, query, ()))
        is_own = choice.is_about_the_user(query, self._runtime.reader)
        own = (choice.in_own_voice(each, query, self.quick_facts) if is_own else each for each in excerpts)
        own = (None if each and is_own and _is_anothers(each, query) else each for each in own)
        left = (
            partial(updates.applied_to, query=replace(query, of_the_past=False)) if standing else updates.without_slips
        )
        return [self.harmless(list(left(each))) if each else [] for each in own]

    def allowed(self, records: Iterable[R]) -> list[R]:
        return self._audience.allowed(records, self._memory)

    def current(self, excerpts: Iterable[Excerpt], query: Query, updates: Updates) -> list[Excerpt]:
        return self.harmless(
            choice.distinct(kept for excerpt in excerpts for kept in updates.applied_to(excerpt, query))
        )

    def updates(self, message: Message, around: Sequence[Record]) -> Updates:
        withheld = self._audience.withheld_in(self._memory)
        pool = {
            record.id: record
            for record in self.allowed([*around, *self._memory.latest(RECENT_MESSAGES, withheld), message])
            if isinstance(record, Message) and not record.origin.is_hearsay
        }
        unslept = (
            said
            for said in pool.values()
            if said.role == "user" and not said.speaker and said.at <= message.at and awaits_sleep(self._memory, said)
        )
        return Updates(
            self._memory,
            Reviser(self._runtime.changes),
            sorted(unslept, key=self._memory.moment),
            self.quick_facts,
            self._audience,
        )

    def harmless(self, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
        reader = self._runtime.reader
        disarmed = (
            replace(excerpt, words=without_orders(excerpt.words, reader, [excerpt.words])[0].strip())
            for excerpt in excerpts
        )
        return [excerpt for excerpt in disarmed if excerpt.words]


def bears_on(query: Query, attributes: Collection[str], claim: Fact) -> bool:
    return claim.attribute in attributes or not query.terms.isdisjoint(key_terms(claim.text))


def _is_anothers(excerpt: Excerpt, query: Query) -> bool:
    return bool(excerpt.speaker) and query.terms.isdisjoint(terms(excerpt.speaker or ""))

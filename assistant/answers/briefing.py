"""Decides, for one message, what the model is told and how far its reply is trusted."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from assistant.answers import advice, choice, evidence, fit, hints
from assistant.answers.documents import document_named
from assistant.answers.earlier_replies import lines_asked_for
from assistant.answers.excerpts import Excerpt
from assistant.answers.purpose import Purpose, asks_of_the_shared_past, may_be_about_the_user, purpose_of
from assistant.answers.quick_facts import QuickFacts
from assistant.answers.updates import Updates
from assistant.inference.runtime import Runtime
from assistant.language.attributes import ATTRIBUTES, is_preference
from assistant.language.clause import likeliest
from assistant.language.cues import key_terms
from assistant.language.descriptions import numbers_another
from assistant.language.locale import ENGLISH, Locale
from assistant.language.material import without_orders
from assistant.language.questions import is_question
from assistant.language.sentences import PASSAGE_CHARACTERS
from assistant.language.slips import may_correct
from assistant.language.tense import concerns_time
from assistant.language.terms import terms
from assistant.language.voice import FIRST_PERSON
from assistant.learning.guidance import Guidance
from assistant.memory.extraction import awaits_sleep
from assistant.memory.privacy import Audience
from assistant.memory.profile import profile
from assistant.memory.revision import Reviser
from assistant.memory.store import Memory
from assistant.recall.query import QUERY_CHARACTERS, Query
from assistant.recall.search import Search
from storage.records import Experience, Fact, Insight, Message, R, Record, Summary

CANDIDATES, MOST_EXCERPTS, FOUND_BY_TOPIC = 12, 4, 6
RECENT_MESSAGES, WORDY = 8, 10
# The reranker score that a memory needs to be shown beside a message that asked for no memory.
LEAST_UNASKED = -2.0


@dataclass(frozen=True)
class Briefing:
    """All that the model is told for one message, and how far the reply is trusted."""

    query: Query | None = None
    profile: Sequence[Fact] = ()
    excerpts: Sequence[Excerpt] = ()  # the best first
    limits: Sequence[Excerpt] = ()  # what advice has to respect
    tastes: Sequence[Excerpt] = ()  # what it can build on
    cautions: Sequence[Excerpt] = ()  # the limits against which the reply is checked, whether or not they were shown
    hint: str | None = None
    from_memory: bool = False  # whether the excerpts are the only source of an answer
    asks_for_a_fact: bool = False
    trust: evidence.Trust = "given"
    operations: Mapping[str, float] = field(default_factory=dict)  # the chances of what the question needs done
    guidance: Guidance = field(default_factory=Guidance)
    locale: Locale = ENGLISH  # of the reply

    @property
    def needs_dates(self) -> bool:
        """Whether the prompt should date the excerpts.

        A date takes ten tokens to read, and a plain question about the present has no use for dates.
        """
        query = self.query
        return not (self.asks_for_a_fact and query) or bool(
            query.of_the_past or query.period or concerns_time(query.text)
        )

    @property
    def given(self) -> list[Excerpt]:
        return [*self.limits, *self.tastes, *self.excerpts]

    @property
    def known(self) -> list[Excerpt]:
        """Returns all that the model can draw on: the limits, the excerpts and the profile."""
        return [*self.given, *(Excerpt(fact, fact.text) for fact in self.profile)]

    @property
    def drawn_on(self) -> list[str]:
        """Returns the ids of the records that gave words to the excerpts or the guidance.

        The reply stores these ids, so that forgetting any of the records reaches the reply.
        """
        naming = self.query.naming if self.query and self.excerpts else ()
        noted = filter(
            None, (id_ for excerpt in (*self.given, *self.cautions) for id_ in (excerpt.record.id, excerpt.mended))
        )
        return [*naming, *noted, *(record.id for record in self.guidance.records)]


class Briefer:
    """Searches memory for a message, and makes the message's `Briefing` from what `audience` may be given."""

    def __init__(self, memory: Memory, runtime: Runtime, audience: Audience) -> None:
        self._memory = memory
        self._runtime = runtime
        self._audience = audience
        self.search = Search(memory, runtime, audience)
        self._quick_facts = lru_cache(maxsize=256)(partial(QuickFacts, reader=runtime.reader))

    def reset(self) -> None:
        """Clears the cached quick facts and the encoders' caches, which hold the user's words."""
        self._quick_facts.cache_clear()
        self._runtime.forget_texts()

    def brief_with(
        self, guidance: Guidance, message: Message, earlier: Sequence[Message], in_view: Collection[str]
    ) -> Briefing:
        """Returns the briefing for `message`, with the learnt `guidance` where that applies.

        A question about the user is left to memory, however much the question looks like a task that was learnt.
        """
        given = [*guidance.records, *guidance.advice, *guidance.corrections, *guidance.failures, *guidance.examples]
        if self._allowed(given) != given:  # the guidance was made for another audience, or before a mark
            guidance = Guidance()
        if guidance.is_self_contained:
            return Briefing(profile=profile(self._memory, self._audience), guidance=guidance)
        briefing = self.brief(message, earlier, in_view)
        if not briefing.from_memory and briefing.trust != "none":
            return replace(briefing, guidance=guidance)
        if guidance.is_sure or (guidance.is_taught and briefing.trust == "none"):
            return Briefing(profile=briefing.profile, guidance=guidance)
        return briefing

    def brief(
        self, message: Message, earlier: Sequence[Message], in_view: Collection[str], purpose: Purpose | None = None
    ) -> Briefing:
        """Returns the briefing for `message` from memory alone. `in_view` identifies the messages in the prompt."""
        earlier = self._allowed(earlier)
        query = self._query(message, earlier)
        document = self._document_asked_about(message)
        found = self._found(query, message, earlier, document)
        purpose = "fact" if document and found else purpose
        purpose = purpose or purpose_of(message, query, found)
        if purpose == "account" and query.of_a_reply and (briefing := self._of_a_reply(query, found)):
            return replace(briefing, operations=query.operations)
        may_reckon = purpose == "fact" or (not message.pasted and may_be_about_the_user(query, found))
        if purpose != "account":  # a summary tells of its time, and may hold what has changed since
            found = [excerpt for excerpt in found if not isinstance(excerpt.record, Summary)]
        if purpose not in ("fact", "account"):
            cases = set(self._told_as_cases())
            found = [
                excerpt for excerpt in found if not excerpt.messages <= set(in_view) and excerpt.record.id not in cases
            ]
            found = [excerpt for excerpt in found if _bears_on_it(excerpt) and not _only_repeats(excerpt, message)]
        attributes = _attributes_at_stake(query, purpose)
        on_topic = [said for name in attributes for said in self.search.stating(name, FOUND_BY_TOPIC)]
        updates = self._updates(
            message, [*earlier[-RECENT_MESSAGES:], *(excerpt.record for excerpt in found), *on_topic]
        )
        updates = replace(updates, matters=partial(_bears_on, query, attributes))
        card = [fact for fact in profile(self._memory, self._audience) if not updates.of(fact)]
        operations = query.operations if may_reckon and not query.of_a_reply else {}
        if purpose == "fact":
            excerpts = self._answering(query, found, updates, message)
            hint = hints.worked_out(query, excerpts)
            trust: evidence.Trust = "once checked" if excerpts else "none"
            briefing = Briefing(query, card, excerpts, hint=hint, from_memory=True, asks_for_a_fact=True, trust=trust)
            return replace(briefing, operations=operations)
        current = self._current(found, query, updates)
        if purpose == "account" and not current and not in_view and asks_of_the_shared_past(query):
            return Briefing(query, card, trust="none", operations=operations)
        briefing = Briefing(query, card, current[:MOST_EXCERPTS], from_memory=purpose == "account" and bool(current))
        briefing = replace(briefing, operations=operations)
        return self._for_advice(briefing, query, updates) if purpose == "advice" else briefing

    def unsaved(self, earlier: Sequence[Message]) -> list[Excerpt]:
        """Returns the latest messages of a private conversation, which no search can find."""
        unstored = [said for said in self._allowed(earlier[-RECENT_MESSAGES:]) if not self._memory.get(said.id)]
        return [Excerpt(said, said.text[:PASSAGE_CHARACTERS], {"conversation": 1.0}) for said in reversed(unstored)]

    def as_evidence(
        self, excerpts: Sequence[Excerpt], query: Query, message: Message, earlier: Sequence[Message], standing: bool
    ) -> list[list[Excerpt]]:
        """Returns each excerpt without slips, orders, other people's lives and, if `standing`, what has changed."""
        told = [excerpt.record for excerpt in excerpts if isinstance(excerpt.record, Message)]
        talks = (self._memory.conversation(name) for name in {said.conversation for said in told})
        corrections = [said for said in itertools.chain(earlier, *talks) if may_correct(said.text)]
        updates = replace(self._updates(message, [*told, *corrections]), matters=partial(_bears_on, query, ()))
        is_own = choice.is_about_the_user(query, self._runtime.reader)
        own = (choice.in_own_voice(each, query, self._quick_facts) if is_own else each for each in excerpts)
        own = (None if each and is_own and _is_anothers(each, query) else each for each in own)
        left = (
            partial(updates.applied_to, query=replace(query, of_the_past=False)) if standing else updates.without_slips
        )
        return [self._harmless(list(left(each))) if each else [] for each in own]

    def _of_a_reply(self, query: Query, found: Sequence[Excerpt]) -> Briefing | None:
        """Returns the briefing for a detail of an earlier reply, or None if the reply as a whole may be wanted."""
        lines = self._harmless(lines_asked_for(query, found, self._runtime))
        if not (lines and lines[0].finding and (lines[0].confidence >= evidence.POSSIBLE or _is_long(query))):
            return None
        hint = lines[0].finding.text if lines[0].confidence >= hints.LEAST_ALONE else None
        card = profile(self._memory, self._audience)
        return Briefing(query, card, lines, hint=hint, from_memory=True, asks_for_a_fact=True, trust="once checked")

    def _allowed(self, records: Iterable[R]) -> list[R]:
        return self._audience.allowed(records, self._memory)

    def _told_as_cases(self) -> Iterator[str]:
        """Yields the ids of the messages behind cases: corrections, and tasks that tell nothing of the user.

        Shown as excerpts, those messages would outlast a later correction.
        """
        for case in self._allowed(self._memory.all(Experience)):
            yield from case.sources[2:] if FIRST_PERSON.search(case.text) else case.sources

    def _document_asked_about(self, message: Message) -> set[str]:
        """Returns the ids of the sections of the imported file that a question names."""
        notes = [] if message.pasted else document_named(message.text, self._memory, self._audience)
        is_asked = notes and likeliest(self._runtime.reader.document_uses(message.text)) == "part"
        return {note.id for note in notes if is_asked}

    def _query(self, message: Message, earlier: Sequence[Message]) -> Query:
        """Makes the query for a message. The user's own words lead, so that a long paste cannot push them out."""
        before = [said.own_words for said in earlier[-RECENT_MESSAGES:] if said.role == "user"]
        own = message.own_words.strip()
        text = "\n".join([message.own_words, *message.pastes]).strip()[: max(QUERY_CHARACTERS, len(own))]
        return self.search.query(text, message.at.date(), before)

    def _found(
        self, query: Query, message: Message, earlier: Sequence[Message], within: Collection[str]
    ) -> list[Excerpt]:
        # A preference is in the profile already, or has been withdrawn.
        stated = (fact for fact in self._memory.all(Fact) if is_preference(fact.attribute))
        preferences = {fact.text for fact in self._allowed(stated)}

        def adds_something(record: Record) -> bool:
            this_turn = message.id in (record.id, getattr(record, "parent", None)) or record.sources == (message.id,)
            return (not within or record.id in within) and not this_turn and record.text.strip() not in preferences

        hits = self.search.find(query, CANDIDATES, accept=adds_something)
        return [*self.unsaved(earlier), *(Excerpt(hit.record, hit.text, hit.why, hit.relevance) for hit in hits)]

    def _answering(self, query: Query, found: Sequence[Excerpt], updates: Updates, message: Message) -> list[Excerpt]:
        known = {message.id, *(excerpt.record.id for excerpt in found)}
        missed = fit.on_the_topic((self._quick_facts(said) for said in updates.unslept if said.id not in known), query)
        told = [excerpt for excerpt in (*found, *missed) if not isinstance(excerpt.record, Insight)]
        current = self._current(
            choice.of_the_users_life(told, query, self._quick_facts, self._runtime.reader), query, updates
        )
        current = [excerpt for excerpt in current if not numbers_another(query.text, excerpt.words)]
        fitting = fit.judged_again(current, query, self._quick_facts, self._runtime.reranker)
        answering = choice.answering_first(fitting, query, self._runtime.finder)
        if any(evidence.is_sure(excerpt) and not excerpt.record.origin.client for excerpt in answering):
            answering = [excerpt for excerpt in answering if not excerpt.record.origin.client]
        return choice.worth_reading(choice.without_older_figures(answering, query)[:MOST_EXCERPTS], query)

    def _current(self, excerpts: Iterable[Excerpt], query: Query, updates: Updates) -> list[Excerpt]:
        return self._harmless(
            choice.distinct(kept for excerpt in excerpts for kept in updates.applied_to(excerpt, query))
        )

    def _updates(self, message: Message, around: Sequence[Record]) -> Updates:
        withheld = self._audience.withheld_in(self._memory)
        pool = {
            record.id: record
            for record in self._allowed([*around, *self._memory.latest(RECENT_MESSAGES, withheld), message])
            if isinstance(record, Message) and not record.origin.client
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
            self._quick_facts,
            self._audience,
        )

    def _for_advice(self, briefing: Briefing, query: Query, updates: Updates) -> Briefing:
        provisional = {
            statement.fact: said for said in updates.unslept for statement in self._quick_facts(said).statements
        }
        facts = [*self._allowed(self._memory.live(Fact)), *provisional]
        limits, tastes, cautions = (
            [Excerpt(provisional.get(fact, fact), fact.text) for fact in found if not updates.of(fact)]
            for found in (
                advice.limits(query, facts),
                advice.tastes(query, facts, self._runtime.reader),
                advice.cautions(query, facts),
            )
        )
        return replace(briefing, limits=limits[: advice.MOST_LIMITS], tastes=tastes, cautions=cautions)

    def _harmless(self, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
        reader = self._runtime.reader
        disarmed = (
            replace(excerpt, words=without_orders(excerpt.words, reader, [excerpt.words])[0].strip())
            for excerpt in excerpts
        )
        return [excerpt for excerpt in disarmed if excerpt.words]


def _bears_on_it(excerpt: Excerpt) -> bool:
    return excerpt.relevance is not None and excerpt.relevance >= LEAST_UNASKED


def _bears_on(query: Query, attributes: Collection[str], claim: Fact) -> bool:
    return claim.attribute in attributes or not query.terms.isdisjoint(key_terms(claim.text))


def _is_anothers(excerpt: Excerpt, query: Query) -> bool:
    return bool(excerpt.speaker) and query.terms.isdisjoint(terms(excerpt.speaker or ""))


def _is_long(query: Query) -> bool:
    """The finder loses its confidence in a wordy question, which is the kind that asks for a detail."""
    return len(query.terms) >= WORDY


def _only_repeats(excerpt: Excerpt, message: Message) -> bool:
    """Whether the excerpt only repeats the message. Shown the same news twice, a small model says it a third time."""
    return set(terms(excerpt.words)) == set(terms(message.text)) and not is_question(message.text)


def _attributes_at_stake(query: Query, purpose: Purpose) -> Sequence[str]:
    if purpose == "fact":
        return [name for name in ATTRIBUTES if query.request.attributes.get(name, 0) >= fit.LEAST_TOPIC_SHARE]
    return advice.attributes_bearing_on(query) if purpose == "advice" else ()

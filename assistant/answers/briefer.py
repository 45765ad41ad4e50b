"""Decides, for one message, what the model is told and how far its reply is trusted."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from assistant.answers import accounts, advice, choice, evidence, fit, hints, later_news
from assistant.answers.antecedents import with_antecedents
from assistant.answers.briefing import Account, Briefing
from assistant.answers.documents import document_named
from assistant.answers.earlier_replies import lines_asked_for
from assistant.answers.excerpts import Excerpt
from assistant.answers.purpose import Purpose, asks_of_the_shared_past, may_be_about_the_user, purpose_of
from assistant.answers.screening import RECENT_MESSAGES, Screening, bears_on
from assistant.answers.updates import Updates
from assistant.inference.runtime import Runtime
from assistant.language.attributes import ATTRIBUTES, is_preference
from assistant.language.clause import TELLING, likeliest, only_tell
from assistant.language.descriptions import numbers_another
from assistant.language.moods import as_asked
from assistant.language.questions import is_question
from assistant.language.sentences import PASSAGE_CHARACTERS
from assistant.language.slips import may_correct
from assistant.language.terms import terms
from assistant.language.voice import FIRST_PERSON
from assistant.learning.guidance import Guidance
from assistant.memory.privacy import Audience
from assistant.memory.profile import profile
from assistant.memory.store import Memory
from assistant.recall.query import QUERY_CHARACTERS, Query
from assistant.recall.search import Search
from storage.records import Experience, Fact, Insight, Message, Record, Summary

CANDIDATES, FOUND_BY_TOPIC = 12, 6
WORDY, JUST_SAID = 10, 4
# The reranker score that a memory needs to be shown beside a message that asked for no memory.
LEAST_UNASKED = -2.0


class Briefer:
    """Searches memory for a message, and makes the message's `Briefing` from what `audience` may be given."""

    def __init__(self, memory: Memory, runtime: Runtime, audience: Audience) -> None:
        self._memory = memory
        self._runtime = runtime
        self._audience = audience
        self.search = Search(memory, runtime, audience)
        self.screening = Screening(memory, runtime, audience)

    def brief_with(
        self, guidance: Guidance, message: Message, earlier: Sequence[Message], in_view: Collection[str]
    ) -> Briefing:
        """Returns the briefing for `message`, with the learnt `guidance` where that applies.

        A question about the user is left to memory, however much the question looks like a task that was learnt.
        """
        given = [*guidance.records, *guidance.advice, *guidance.corrections, *guidance.failures, *guidance.examples]
        if self.screening.allowed(given) != given:  # the guidance was made for another audience, or before a mark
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
        earlier = self.screening.allowed(earlier)
        query = self._query(message, earlier)
        document = self._document_asked_about(message)
        found = self._found(query, message, earlier, document)
        purpose = "fact" if document and found else purpose
        purpose = purpose or purpose_of(message, query, found)
        if purpose == "account" and query.of_a_reply and (briefing := self._of_a_reply(query, found)):
            return briefing
        if purpose == "account" and (briefing := self._overview(query, found, message)):
            return briefing
        is_personal = purpose == "fact" or (not message.pasted and may_be_about_the_user(query, found))
        if purpose != "account":  # a summary tells of its time, and may hold what has changed since
            found = [excerpt for excerpt in found if not isinstance(excerpt.record, Summary)]
        if purpose not in ("fact", "account"):
            cases = set(self._told_as_cases())
            found = [
                excerpt for excerpt in found if not excerpt.messages <= set(in_view) and excerpt.record.id not in cases
            ]
            found = [excerpt for excerpt in found if _bears_on_it(excerpt) and not _only_repeats(excerpt, message)]
            # The model would take its own small talk for something known.
            found = [excerpt for excerpt in found if query.of_a_reply or not _is_small_talk(excerpt, self._memory)]
        attributes = _attributes_at_stake(query, purpose)
        on_topic = [said for name in attributes for said in self.search.stating(name, FOUND_BY_TOPIC)]
        updates = self.screening.updates(
            message, [*earlier[-RECENT_MESSAGES:], *(excerpt.record for excerpt in found), *on_topic]
        )
        updates = replace(updates, matters=partial(bears_on, query, attributes))
        card = [fact for fact in profile(self._memory, self._audience) if not updates.of(fact)]
        blank = Briefing(query, card, may_reckon=is_personal and not query.of_a_reply)
        if purpose == "fact":
            excerpts = self._answering(query, found, updates, message)
            hint = hints.worked_out(query, excerpts)
            trust: evidence.Trust = "once checked" if excerpts else "none"
            blank = replace(blank, later_news=self._later_news(query, excerpts, message) if excerpts else None)
            return replace(blank, excerpts=excerpts, hint=hint, from_memory=True, asks_for_a_fact=True, trust=trust)
        current = self.screening.current(found, query, updates)
        if purpose == "account" and not current and not in_view and asks_of_the_shared_past(query):
            return replace(blank, trust="none")
        briefing = replace(
            blank,
            excerpts=current[: self._runtime.settings.chat_profile.notes],
            from_memory=purpose == "account" and bool(current),
        )
        return self._for_advice(briefing, query, updates, message, earlier) if purpose == "advice" else briefing

    def _of_a_reply(self, query: Query, found: Sequence[Excerpt]) -> Briefing | None:
        """Returns the briefing for a detail of an earlier reply, or None if the reply as a whole may be wanted."""
        lines = self.screening.harmless(lines_asked_for(query, found, self._runtime))
        if not (lines and lines[0].finding and (lines[0].confidence >= evidence.POSSIBLE or _is_long(query))):
            return None
        hint = lines[0].finding.text if lines[0].confidence >= hints.LEAST_ALONE else None
        card = profile(self._memory, self._audience)
        briefing = Briefing(query, card, lines, hint=hint, from_memory=True, asks_for_a_fact=True)
        return replace(briefing, trust="once checked", may_reckon=True)

    def _overview(self, query: Query, found: Sequence[Excerpt], message: Message) -> Briefing | None:
        """Returns what was told of a period or a life, unless the request has a subject that the search has found."""
        if not accounts.is_of_all_of_it(query, found):
            return None
        memory, reader, card = self._memory, self._runtime.reader, profile(self._memory, self._audience)
        if query.period:
            told, most = accounts.told_of_the_period(query.period, memory, reader), accounts.MOST_OF_A_PERIOD
        else:
            told, most = accounts.told_of_their_life(query, memory, reader, card), accounts.MOST_OF_A_LIFE
        excerpts = accounts.excerpts_of([each for each in self.screening.allowed(told) if each.id != message.id], most)
        latest = memory.latest(accounts.UNSLEPT_MESSAGES)
        news = (said for said in latest if said in told or may_correct(said.text))
        updates = self.screening.updates(message, list(news))
        if not (excerpts := self.screening.current(excerpts, query, updates)):
            return None
        card = [fact for fact in card if not updates.of(fact)]
        account: Account = "retold" if query.period else "listed"
        return Briefing(query, card, excerpts, from_memory=True, account=account, trust="once checked")

    def _told_as_cases(self) -> Iterator[str]:
        """Yields the ids of the messages behind cases: corrections, and tasks that tell nothing of the user.

        Shown as excerpts, those messages would outlast a later correction.
        """
        for case in self.screening.allowed(self._memory.all(Experience)):
            yield from case.sources[2:] if FIRST_PERSON.search(case.text) else case.sources

    def _document_asked_about(self, message: Message) -> set[str]:
        """Returns the ids of the sections of the imported file that a question names."""
        notes = [] if message.pasted else document_named(message.text, self._memory, self._audience)
        is_asked = notes and likeliest(self._runtime.reader.document_uses(message.text)) == "part"
        return {note.id for note in notes if is_asked}

    def _query(self, message: Message, earlier: Sequence[Message]) -> Query:
        """Makes the query for a message. The user's own words lead, so that a long paste cannot push them out."""
        before = [said.own_words for said in earlier[-RECENT_MESSAGES:] if said.role == "user"]
        own = (message.own_words if message.pasted else as_asked(message)).strip()
        text = "\n".join([own, *message.pastes]).strip()[: max(QUERY_CHARACTERS, len(own))]
        return self.search.query(text, message.at.date(), before)

    def _found(
        self, query: Query, message: Message, earlier: Sequence[Message], within: Collection[str]
    ) -> list[Excerpt]:
        # A preference is in the profile already, or has been withdrawn.
        stated = (fact for fact in self._memory.all(Fact) if is_preference(fact.attribute))
        preferences = {fact.text for fact in self.screening.allowed(stated)}

        def adds_something(record: Record) -> bool:
            this_turn = message.id in (record.id, getattr(record, "parent", None)) or record.sources == (message.id,)
            asked_before = (
                isinstance(record, Message) and record.text == message.text and not TELLING.issuperset(record.acts)
            )
            return (
                (not within or record.id in within)
                and not (this_turn or asked_before)
                and record.text.strip() not in preferences
            )

        hits = self.search.find(query, CANDIDATES, accept=adds_something)
        found = accounts.without_requests(Excerpt(hit.record, hit.text, hit.why, hit.relevance) for hit in hits)
        return [*self.screening.unsaved(earlier), *found]

    def _answering(self, query: Query, found: Sequence[Excerpt], updates: Updates, message: Message) -> list[Excerpt]:
        known = {message.id, *(excerpt.record.id for excerpt in found)}
        missed = fit.on_the_topic(
            (self.screening.quick_facts(said) for said in updates.unslept if said.id not in known), query
        )
        told = [excerpt for excerpt in (*found, *missed) if not isinstance(excerpt.record, Insight)]
        current = self.screening.current(
            choice.of_the_users_life(told, query, self.screening.quick_facts, self._runtime.reader), query, updates
        )
        current = [excerpt for excerpt in current if not numbers_another(query.text, excerpt.words)]
        current = with_antecedents(current, query, self._memory.conversation)
        fitting = fit.judged_again(current, query, self.screening.quick_facts, self._runtime)
        answering = choice.answering_first(fitting, query, self._runtime.finder)
        if any(evidence.is_sure(excerpt) and not excerpt.record.origin.is_hearsay for excerpt in answering):
            answering = [excerpt for excerpt in answering if not excerpt.record.origin.is_hearsay]
        return choice.worth_reading(
            choice.without_older_figures(answering, query)[: self._runtime.settings.chat_profile.notes], query
        )

    def _later_news(self, query: Query, excerpts: Sequence[Excerpt], message: Message) -> Excerpt | None:
        sources = self.screening.allowed(filter(None, map(self._memory.get, excerpts[0].messages)))
        told = " ".join([excerpts[0].words, *(each.text[:PASSAGE_CHARACTERS] for each in sources)])
        latest = self._memory.latest(later_news.MESSAGES_LOOKED_AT, self._audience.withheld_in(self._memory))
        before = (said for said in latest if said.id != message.id and said.at <= message.at)
        news = later_news.changing(query, excerpts, told, before, self._runtime.reader)
        return next(iter(self.screening.harmless([news] if news else [])), None)

    def _for_advice(
        self, briefing: Briefing, query: Query, updates: Updates, message: Message, earlier: Sequence[Message]
    ) -> Briefing:
        at_hand = {id_ for said in earlier[-JUST_SAID:] for id_ in (said.id, *said.sources)}
        provisional = {
            statement.fact: said
            for said in updates.unslept
            for statement in self.screening.quick_facts(said).statements
        }
        facts = [*self.screening.allowed(self._memory.live(Fact)), *provisional]
        limits, tastes, cautions = (
            [Excerpt(provisional.get(fact, fact), fact.text) for fact in found if not updates.of(fact)]
            for found in (
                advice.limits(query, facts, at_hand),
                advice.tastes(
                    query, [fact for fact in facts if provisional.get(fact) != message], self._runtime.reader
                ),
                advice.cautions(query, facts, at_hand),
            )
        )
        return replace(briefing, limits=limits[: advice.MOST_LIMITS], tastes=tastes, cautions=cautions)


def _bears_on_it(excerpt: Excerpt) -> bool:
    return excerpt.relevance is not None and excerpt.relevance >= LEAST_UNASKED


def _is_small_talk(excerpt: Excerpt, memory: Memory) -> bool:
    """Whether the excerpt is the reply to a message that asked for nothing."""
    said = memory.get(excerpt.record.parent) if isinstance(excerpt.record, Message) else None
    return isinstance(said, Message) and only_tell(said.acts)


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

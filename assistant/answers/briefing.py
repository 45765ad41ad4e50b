"""Decides, for one message, what the model is told and how far its reply is trusted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from assistant.answers import advice, choice, evidence, hints
from assistant.answers.glance import Glance
from assistant.answers.material import without_orders
from assistant.answers.notes import Note
from assistant.answers.updates import Updates
from assistant.language.attributes import is_preference
from assistant.language.text import PASSAGE_CHARACTERS
from assistant.memory import Memory
from assistant.profile import profile as profile_card
from assistant.recall.query import QUERY_CHARACTERS, Query
from assistant.recall.search import Search
from assistant.runtime import Runtime
from assistant.sleep.extract import is_extracted
from storage.records import Fact, Message, Record

CANDIDATES, MOST_NOTES = 12, 4
RECENT_MESSAGES = 8
# What a memory needs to be shown beside a message that did not ask for one, on the reranker's scale.
LEAST_UNASKED = -2.0


@dataclass(frozen=True)
class Briefing:
    query: Query | None = None
    profile: Sequence[Fact] = ()
    notes: Sequence[Note] = ()  # the best first
    limits: Sequence[Note] = ()  # what advice has to respect
    hint: str | None = None
    from_memory: bool = False  # whether the notes are the only source of an answer
    asks_for_a_fact: bool = False
    trust: evidence.Trust = "given"

    @property
    def given(self) -> list[Note]:
        return [*self.limits, *self.notes]


class Briefer:
    def __init__(self, memory: Memory, runtime: Runtime) -> None:
        self._memory = memory
        self._runtime = runtime
        self._search = Search(memory, runtime)
        self._glance = lru_cache(maxsize=256)(partial(Glance, reader=runtime.reader))

    def reset(self) -> None:
        self._glance.cache_clear()

    def brief(self, message: Message, earlier: Sequence[Message], in_view: Collection[str]) -> Briefing:
        query = self._query(message, earlier)
        asks_memory = not message.pasted and self._asks_memory(query)
        found = self._found(query, message, earlier, () if asks_memory else in_view)
        probed = self._probed(query, message) if query.request.intent == "advice" else []
        updates = self._updates(message, [*earlier[-RECENT_MESSAGES:], *(note.record for note in found), *probed])
        profile = [fact for fact in profile_card(self._memory) if not updates.of(fact)]

        if asks_memory and query.request.intent not in ("reply", "overview"):
            own = choice.of_the_users_life(found, query, self._glance)
            current = choice.distinct(kept for note in own for kept in updates.applied_to(note, query))
            notes = choice.answering_first(self._harmless(current), query, self._runtime.finder)[:MOST_NOTES]
            trust = evidence.trust(query, notes)
            return Briefing(query, profile, notes, (), hints.worked_out(query, notes), True, True, trust)
        if not asks_memory:
            found = [note for note in found if note.relevance is not None and note.relevance >= LEAST_UNASKED]
        current = choice.distinct(kept for note in found for kept in updates.applied_to(note, query))
        notes = self._harmless(current[:MOST_NOTES])
        limits = self._limits(query, updates) if query.request.intent == "advice" else []
        return Briefing(query, profile, notes, limits, from_memory=asks_memory and bool(notes))

    def _query(self, message: Message, earlier: Sequence[Message]) -> Query:
        """The user's own words lead, so that a long paste cannot push them out."""
        material = (message.text[start:end] for start, end in message.pasted)
        before = next((said.own_words[:QUERY_CHARACTERS] for said in reversed(earlier) if said.role == "user"), None)
        return self._search.query("\n".join([message.own_words, *material]).strip(), message.at.date(), before)

    def _asks_memory(self, query: Query) -> bool:
        from assistant.recall.signals import speakers_named

        with self._memory.lock:
            named = speakers_named(self._memory.index(), query.text)
        return query.request.intent in ("personal", "reply", "overview") or bool(named and "?" in query.text)

    def _found(
        self, query: Query, message: Message, earlier: Sequence[Message], in_view: Collection[str]
    ) -> list[Note]:
        # A preference is in the profile already, or has been withdrawn.
        preferences = {fact.text for fact in self._memory.all(Fact) if is_preference(fact.attribute)}

        def adds_something(record: Record) -> bool:
            basis = [record.id] if isinstance(record, Message) else record.sources
            unseen = any(id_ != message.id and id_ not in in_view for id_ in basis)
            return unseen and record.text.strip() not in preferences and getattr(record, "parent", None) != message.id

        hits = self._search.find(query, CANDIDATES, accept=adds_something)
        private = [said for said in earlier[-RECENT_MESSAGES:] if not (said.id in in_view or self._memory.get(said.id))]
        unsaved = [Note(said, said.text[:PASSAGE_CHARACTERS], {"conversation": 1.0}) for said in reversed(private)]
        return [*unsaved, *(Note(hit.record, hit.text, hit.why, hit.relevance) for hit in hits)]

    def _probed(self, query: Query, message: Message) -> list[Record]:
        probes = (self._search.query(advice.PROBES[name], query.today) for name in advice.attributes_bearing_on(query))
        return [hit.record for probe in probes for hit in self._search.candidates(probe, 3, "message")]

    def _updates(self, message: Message, around: Sequence[Record]) -> Updates:
        pool = {
            record.id: record
            for record in (message, *around, *self._memory.latest(RECENT_MESSAGES))
            if isinstance(record, Message)
        }
        unslept = (
            said
            for said in pool.values()
            if said.role == "user"
            and not said.speaker
            and said.at <= message.at
            and not is_extracted(self._memory, said)
        )
        return Updates(self._memory, self._runtime.verifier, sorted(unslept, key=lambda said: said.at), self._glance)

    def _limits(self, query: Query, updates: Updates) -> list[Note]:
        glanced = {statement.fact: said for said in updates.unslept for statement in self._glance(said).statements}
        facts = advice.limits(query, [*self._memory.live(Fact), *glanced])
        return [Note(glanced.get(fact, fact), fact.text) for fact in facts if not updates.of(fact)]

    def _harmless(self, notes: Sequence[Note]) -> list[Note]:
        disarmed = (replace(note, words=without_orders(note.words, self._runtime.reader)[0].strip()) for note in notes)
        return [note for note in disarmed if note.words]

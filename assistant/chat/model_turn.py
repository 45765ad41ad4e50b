"""Takes a turn that the model answers: recalls for the message, has the reply written, and keeps it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Event

from msgspec.structs import replace as revised

from assistant.answers.briefer import Briefer
from assistant.answers.briefing import Briefing
from assistant.answers.excerpts import Excerpt
from assistant.chat.assembly import Budget, append_message
from assistant.chat.events import Answered, ChatEvent, Notice, Offered, Question, Recalled, Recollection
from assistant.chat.history import History
from assistant.chat.reasoner import Reasoner
from assistant.chat.recollections import recollection
from assistant.chat.turn import ChatTurn, audience_of
from assistant.chat.window import Window
from assistant.chat.windows import Windows
from assistant.chat.writer import Writer
from assistant.inference.runtime import Runtime
from assistant.learning.guide import Guide
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from assistant.reading.offers import spell_offer
from assistant.reasoning.experience import GoodPlans
from assistant.tools.calls import YES
from assistant.tools.registry import is_for_a_server
from models.errors import Cancelled
from storage.records import Experience, Message

# The vectors of a longer message are left to sleep.
EMBEDDED_AT_ONCE = 20_000


class ModelTurns:
    def __init__(
        self, memory: Memory, runtime: Runtime, guides: Mapping[Audience, Guide], history: History, windows: Windows
    ) -> None:
        self._memory = memory
        self._runtime = runtime
        self._guides = guides
        self._history = history
        self._windows = windows
        self.briefers = {audience: Briefer(memory, runtime, audience) for audience in Audience}
        self.tokens_per_second: float | None = None

    @property
    def budget(self) -> Budget:
        return Budget.of(self._runtime.chat_model.profile)

    def append(self, window: Window, turn: ChatTurn) -> tuple[Briefing, list[Notice]]:
        """Recalls memories and guidance for the message, and adds the message to `window` with them."""
        message, question, audience = turn.message, turn.question, audience_of(turn.question, self._runtime.settings)
        in_view = window.in_view() | ({turn.retried.id} if turn.retried else set())
        briefing = Briefing()
        if question.use_memory:
            # Shown a server's calls, the model would make up the like, results and all.
            named = None if is_for_a_server(question.environment or "") else question.environment
            guidance = self._guides[audience].for_task(message.text, named)
            briefing = self.briefers[audience].brief_with(guidance, message, turn.earlier, in_view)
        wants = None if briefing.guidance.records or briefing.limits or briefing.tastes else turn.wants
        briefing = replace(briefing, locale=turn.reading.locale, wants=wants)
        return append_message(window, message, question, briefing, self._runtime, self.budget)

    def answer(
        self, window: Window, briefing: Briefing, turn: ChatTurn, stop: Event, report: Message | None = None
    ) -> Iterator[ChatEvent]:
        """Has the reply written. If tools have already given a `report`, the reply is added to that."""
        yield Recalled(self._recollections(briefing.given))
        question, offer = turn.question, turn.reading.offer if turn.question.save and not report else None
        in_prompt = dict.fromkeys([*window.given(), *(seen.id for seen in window.messages())])
        seen = [id_ for id_ in in_prompt if id_ != turn.message.id and self._history.has(id_, question)]
        audience = audience_of(question, self._runtime.settings)
        good_plans = GoodPlans(self._memory, self._runtime.embedder, audience)
        reasoner = Reasoner(turn, self.briefers[audience], good_plans, self._runtime, stop)
        writer = Writer(self._runtime, question, turn.reading, briefing, stop, reasoner.solve)
        try:
            yield from writer.write(window.turns(), self.budget.reply, reasoner.follow_up)
        finally:  # what was shown is kept, even if the caller stopped reading
            cited = writer.cited()
            sources = tuple(dict.fromkeys(excerpt.record.id for excerpt in cited))
            context = tuple(
                id_ for id_ in dict.fromkeys([*seen, *reasoner.drawn_on]) if id_ not in (*sources, turn.message.id)
            )
            awaits = YES if offer and not stop.is_set() else None
            reply = turn.reply(writer.text, sources=sources, context=context, awaits=awaits)
            if report:  # its context says what "it" means next, so what the model saw counts among the sources
                drawn_on = tuple(dict.fromkeys([*report.sources, *sources, *context]))
                reply = revised(report, text=f"{report.text}\n\n{writer.text}".strip(), sources=drawn_on)
            window.exchanges[-1].shown_reply = writer.gist
            self._keep(window, reply, question, [] if report else reasoner.cases_for(reply))
            self.tokens_per_second = writer.tokens_per_second or self.tokens_per_second
        with suppress(Cancelled), self._windows.trimming(window):
            window.drop_spent_excerpts(self._runtime.chat_model.count)
        if offer and awaits and reply.text:
            yield Offered(spell_offer(offer, turn.reading.locale))
        yield Answered(reply, stop.is_set(), self._recollections(cited), writer.is_cut_off)

    def _recollections(self, excerpts: Sequence[Excerpt]) -> tuple[Recollection, ...]:
        return tuple(
            recollection(self._memory, excerpt.record, excerpt.words, excerpt.why, excerpt.said) for excerpt in excerpts
        )

    def _keep(self, window: Window, reply: Message, question: Question, cases: Sequence[Experience]) -> None:
        exchange = window.exchanges[-1]
        exchange.reply = reply if reply.text else None
        self._history.add_reply(reply, question, cases)
        if question.save:
            stored = filter(None, map(self._memory.get, (exchange.message.id, reply.id)))
            self._memory.add_vectors([said for said in stored if 0 < len(said.text) <= EMBEDDED_AT_ONCE])

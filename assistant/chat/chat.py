"""Holds the conversations in progress, and takes their turns."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as revised
from threading import Event, Lock

from assistant.answers.briefing import Briefer, Briefing
from assistant.answers.excerpts import Excerpt
from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.settings import Settings
from assistant.base.zones import Zone
from assistant.chat import prompt
from assistant.chat.assembly import Budget, append_message, left_behind
from assistant.chat.events import Answered, Asked, ChatEvent, ForgetWished, Notice, Question, Recalled, Recollection
from assistant.chat.history import History
from assistant.chat.messages import message_for, new_message
from assistant.chat.recollections import recollection
from assistant.chat.tool_turn import ToolTurns
from assistant.chat.window import Window
from assistant.chat.windows import Windows
from assistant.chat.writer import LANE, Writer
from assistant.forgetting.wishes import request_for
from assistant.inference.runtime import Runtime
from assistant.language.wishes import wish_to_forget
from assistant.learning.corrections import is_correction
from assistant.learning.feedback import Feedback
from assistant.learning.guide import Guide
from assistant.memory.preferences import note_preferences
from assistant.memory.privacy import Audience, chat_audience
from assistant.memory.profile import profile
from assistant.memory.store import Memory
from assistant.tools.request import ToolRequest
from models.errors import Cancelled
from models.progress import Progress
from storage.records import Message, new_id

# The vectors of a longer message are left to sleep.
EMBEDDED_AT_ONCE = 20_000
KEPT_FROM_THE_SERVER = (
    "That message is private, and the model is on another machine, so nothing was sent. "
    "Choose a model on this machine, or run `dormouse config set server.share_private true`."
)


class Chat:
    def __init__(self, memory: Memory, runtime: Runtime, settings: Settings) -> None:
        self._memory = memory
        self._runtime = runtime
        self._briefers = {audience: Briefer(memory, runtime, audience) for audience in Audience}
        self._guides = {audience: Guide(memory, runtime, settings.learning, audience) for audience in Audience}
        self._feedback = Feedback(memory, self._guides[Audience.USER], runtime.reader)
        self.history = History(memory)
        self._tools = ToolTurns(memory, runtime, self._guides, self.history)
        self._windows = Windows(memory, runtime)
        self._turn = Lock()
        self.tokens_per_second: float | None = None

    def ask(self, question: Question, stop: Event) -> Generator[ChatEvent, None, None]:
        with self._turn:
            self._runtime.reread_consent()
            yield from self._take_turn(question, stop)

    def _take_turn(self, question: Question, stop: Event) -> Iterator[ChatEvent]:
        conversation = question.conversation or new_id()
        history = self.history.of(conversation) if question.conversation else []
        message, earlier, retried = message_for(question, conversation, history)
        if request := self._tools.tool_request_in(message, earlier, question, retried):
            if not all(step.call for step in request.steps):
                self._require_allowed(message)
            yield from self._run(request, earlier, question, retried, stop)
            return
        wish = None if question.pasted or question.environment else wish_to_forget(question.text)
        briefer = self._briefers[Audience.USER]
        at = question.at or Zone(question.zone).local(now())
        if wish and not wish.goes_on and (unwanted := request_for(wish, history, self._memory, briefer, at)):
            yield ForgetWished(unwanted)
            return
        self._require_allowed(message)
        # Unindexed, the message lets recall find the same as for the draft, or as in a private conversation.
        with self._memory.not_yet_indexed(message.id):
            self.history.add_message(message, question, earlier)
            yield Asked(message)
            if wish and wish.is_explicit:  # the model may well say that it has forgotten
                yield Notice("Nothing was erased. To erase something for good, ask for that in a message of its own.")
            yield Progress("Remembering")
            yield from self._note_correction(message, earlier, question)
            window = self._windows.ending_with(earlier, question.conversation, question.use_memory)
            for preference in note_preferences(message, self._memory, self._runtime.reader) if question.save else []:
                yield Notice(f"Noted as a preference: {preference.text}")
            if window.unmentioned:
                yield left_behind(window.unmentioned, question.save)
                window.unmentioned = 0
            with self._windows.trimming(window):
                briefing, notices = self._append(window, message, earlier, question, retried)
        yield from notices
        yield from self._answer(window, briefing, question, retried, stop)

    def _run(
        self, request: ToolRequest, earlier: list[Message], question: Question, retried: Message | None, stop: Event
    ) -> Iterator[ChatEvent]:
        message = request.context.message
        self.history.add_message(message, question, earlier)
        yield Asked(message)
        if not request.follows_up:  # a second thought is no fault of the first reply
            yield from self._note_correction(message, earlier, question)
        for event in self._tools.run(request, question, retried, stop):
            if isinstance(event, Answered) and event.reply.text:
                self._windows.extend(earlier, message, event.reply)
            yield event

    def _require_allowed(self, message: Message) -> None:
        if not self._audience.allowed([message], self._memory):
            raise InputError(KEPT_FROM_THE_SERVER)

    def _note_correction(self, message: Message, earlier: list[Message], question: Question) -> Iterator[Notice]:
        reply = earlier[-1] if earlier and earlier[-1].role == "assistant" else None
        if question.save and reply and is_correction(message, reply) and self._feedback.correct(reply, message):
            yield Notice("Noted as a correction, for the next task like that one.")

    def _append(
        self, window: Window, message: Message, earlier: list[Message], question: Question, retried: Message | None
    ) -> tuple[Briefing, list[Notice]]:
        """Recalls memories and guidance for `message`, and adds the message to `window` with them."""
        in_view = window.in_view() | ({retried.id} if retried else set())
        briefing = Briefing()
        if question.use_memory:
            guidance = self._guides[self._audience].for_task(message.text, question.environment)
            briefing = self._briefers[self._audience].brief_with(guidance, message, earlier, in_view)
        return append_message(window, message, question, briefing, self._runtime, self._budget)

    def _answer(
        self, window: Window, briefing: Briefing, question: Question, retried: Message | None, stop: Event
    ) -> Iterator[ChatEvent]:
        yield Recalled(self._recollections(briefing.given))
        message, count = window.exchanges[-1].message, self._runtime.chat_model.count
        in_prompt = dict.fromkeys([*window.given(), *(seen.id for seen in window.messages())])
        seen = [id_ for id_ in in_prompt if id_ != message.id and self.history.has(id_, question)]
        writer = Writer(self._runtime, question, briefing, stop)
        try:
            yield from writer.write(window.turns(), self._budget.reply)
        finally:  # what was shown is kept, even if the caller stopped reading
            cited = writer.cited()
            sources = tuple(dict.fromkeys(excerpt.record.id for excerpt in cited))
            reply = Message(
                text=writer.text,
                at=max(question.at or now(), message.at),
                conversation=message.conversation,
                role="assistant",
                sources=sources,
                parent=message.id,
                replaces=retried.id if retried else None,
                context=tuple(id_ for id_ in seen if id_ not in sources),
            )
            self._keep_reply(window, reply, question)
            self.tokens_per_second = writer.tokens_per_second or self.tokens_per_second
        with suppress(Cancelled), self._windows.trimming(window):
            window.drop_spent_excerpts(count)
        yield Answered(reply, stop.is_set(), self._recollections(cited))

    def _recollections(self, excerpts: Sequence[Excerpt]) -> tuple[Recollection, ...]:
        return tuple(
            recollection(self._memory, excerpt.record, excerpt.words, excerpt.why, excerpt.said) for excerpt in excerpts
        )

    def read_ahead(self, draft: Question, stop: Event, *, fold_profile: bool = False) -> None:
        """Has the model read the conversation, and the turn that `draft` would make. Doing so changes no prompt.

        The exception is `fold_profile`, which moves the current profile into the window's prefix.
        """
        assert draft.conversation
        model, today = self._runtime.chat_model, (draft.at or now()).date()
        if not draft.save:
            self.history.begin_private(draft.conversation)
        if not ((cache := model.cache) and self._turn.acquire(blocking=False)):
            return
        try:
            earlier = self.history.of(draft.conversation)
            window = self._windows.ending_with(earlier, draft.conversation, draft.use_memory)
            if fold_profile:
                window.profile = profile(self._memory, self._audience)
            trial = revised(window, exchanges=list(window.exchanges))
        finally:
            self._turn.release()
        known = trial.turns() if trial.exchanges else []
        turns, whole = trial.turns() + ([] if trial.knows_date(today) else prompt.greeting(today)), False
        if draft.text and cache.can_rewind and not draft.redo and not wish_to_forget(draft.text):
            self._append(trial, new_message(draft, draft.conversation), earlier, draft, None)
            turns, whole = trial.turns(), True
        # A draft may never be sent, so it must not cost any of the earlier turns.
        if turns[: len(known)] == known and model.prompt_length(turns) < self._budget.prompt:
            cache.read_ahead(turns, LANE, stop, whole=whole)

    def wait_for_turn_to_end(self, seconds: float) -> None:
        if self._turn.acquire(timeout=seconds):
            self._turn.release()

    def leave(self, conversation: str) -> None:
        """Drops a conversation's window.

        For a private conversation, also drops its messages and all that the model has read.
        """
        self._windows.drop(conversation)
        if self.history.drop_private(conversation):
            for briefer in self._briefers.values():
                briefer.reset()
            with suppress(Cancelled):
                self._runtime.wipe()

    def drop_prompts(self) -> None:
        """Drops the windows, since they hold earlier turns' excerpts, of which one may just have been called wrong."""
        self._windows.clear()

    def reset(self) -> None:
        """Drops the windows, the caches and the replies in private conversations.

        Any of these may hold what was just forgotten.
        """
        self.drop_prompts()
        for audience in Audience:
            self._briefers[audience].reset()
            self._guides[audience].reset()
        self.history.drop_private_replies()

    def close(self) -> None:
        self.history.clear()
        self.reset()

    @property
    def _audience(self) -> Audience:
        return chat_audience(self._runtime.settings)

    @property
    def _budget(self) -> Budget:
        return Budget.of(self._runtime.chat_model.profile)

    def _keep_reply(self, window: Window, reply: Message, question: Question) -> None:
        exchange = window.exchanges[-1]
        exchange.reply = reply if reply.text else None
        self.history.add_reply(reply, question)
        if question.save:
            short = [said for said in (exchange.message, reply) if 0 < len(said.text) <= EMBEDDED_AT_ONCE]
            self._memory.add_vectors(short)

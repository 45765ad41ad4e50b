"""Holds the conversations in progress, and takes their turns."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace as revised
from threading import Event, Lock

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.settings import Settings
from assistant.chat import prompt
from assistant.chat.assembly import left_behind
from assistant.chat.events import Answered, Asked, ChatEvent, ForgetWished, Notice, Question, Words
from assistant.chat.history import History
from assistant.chat.messages import message_for, new_message
from assistant.chat.model_turn import ModelTurns
from assistant.chat.pastes import with_pastes_settled
from assistant.chat.readings import Readings
from assistant.chat.server_turn import ServerTurns
from assistant.chat.summary_turn import SummaryTurn, summary_asked_for
from assistant.chat.tool_turn import ToolTurns, may_have_made_changes
from assistant.chat.turn import ChatTurn, audience_of
from assistant.chat.windows import Windows
from assistant.chat.writer import LANE
from assistant.forgetting.request import ForgetRequest
from assistant.forgetting.wishes import request_for
from assistant.inference.runtime import Runtime
from assistant.learning.feedback import Feedback
from assistant.learning.guide import Guide
from assistant.memory.preferences import note_preferences
from assistant.memory.privacy import Audience
from assistant.memory.profile import profile
from assistant.memory.store import Memory
from assistant.reading import second_opinion
from assistant.reading.reading import ToolRequest
from models.errors import Cancelled
from models.progress import Progress
from storage.records import Message, new_id

# The first words of any message leave the reader in doubt.
WORDS_OF_A_DOUBT = 4
KEPT_FROM_THE_SERVER = (
    "That message is private, and the model is on another machine, so nothing was sent. "
    "Choose a model on this machine, or run `dormouse config set server.share_private true`."
)


class Chat:
    def __init__(self, memory: Memory, runtime: Runtime, settings: Settings) -> None:
        self._memory = memory
        self._runtime = runtime
        self._guides = {audience: Guide(memory, runtime, settings.learning, audience) for audience in Audience}
        self._feedback = Feedback(memory, self._guides[Audience.USER], runtime.reader)
        self.history = History(memory)
        self._windows = Windows(memory, runtime)
        self._readings = Readings(memory, runtime, self._guides)
        self._tools = ToolTurns(memory, runtime, self._guides, self.history)
        self.model_turns = ModelTurns(memory, runtime, self._guides, self.history, self._windows)
        others = self._guides[Audience.OTHERS], self.model_turns.briefers[Audience.OTHERS]
        self.server_turns = ServerTurns(memory, runtime, *others, self.history, self._feedback)
        self._turn = Lock()

    def ask(self, question: Question, stop: Event) -> Generator[ChatEvent, None, None]:
        with self._turn:
            self._runtime.reread_consent()
            yield from self._take_turn(question, stop)

    def _take_turn(self, question: Question, stop: Event) -> Iterator[ChatEvent]:
        question = with_pastes_settled(question, self._runtime.reader.parser)
        conversation = question.conversation or new_id()
        history = self.history.of(conversation) if question.conversation else []
        message, earlier, retried = message_for(question, conversation, history)
        if retried and may_have_made_changes(retried):
            raise InputError("That request has been run, and is not run twice. Edit the message, or send another.")
        reading = self._readings.read(message, earlier, question, stop)
        message = message if retried else replace(message, acts=reading.acts)
        turn = ChatTurn(message, question, reading, earlier, retried)
        if unwanted := self._to_be_forgotten(turn, history):
            yield ForgetWished(unwanted)
        elif left := (yield from self.server_turns.take(turn, stop)):
            yield from self._answer(left, stop)

    def _to_be_forgotten(self, turn: ChatTurn, history: list[Message]) -> ForgetRequest | None:
        if not (wish := turn.reading.wish) or wish.goes_on:
            return None
        if turn.question.client:  # it cannot erase, and a search would show it whether a private memory has the words
            return ForgetRequest() if wish.is_explicit else None
        return request_for(wish, history, self._memory, self.model_turns.briefers[Audience.USER], turn.message.at)

    def _answer(self, turn: ChatTurn, stop: Event) -> Iterator[ChatEvent]:
        reading = turn.reading
        if reading.request:
            yield from self._run(turn, reading.request, stop)
        elif reading.reply:
            yield from self._say(turn, reading.reply)
        elif summary := summary_asked_for(turn, self._memory, self._runtime):
            yield from self._summarise(turn, summary, stop)
        else:
            yield from self._ask_the_model(turn, stop)

    def _summarise(self, turn: ChatTurn, summary: SummaryTurn, stop: Event) -> Iterator[ChatEvent]:
        self._require_allowed(turn)
        self.history.add_message(turn.message, turn.question, turn.earlier)
        yield Asked(turn.message)
        yield from summary.take(turn, self._memory, self._runtime, self.history, stop)

    def _ask_the_model(self, turn: ChatTurn, stop: Event) -> Iterator[ChatEvent]:
        message, question, wish = turn.message, turn.question, turn.reading.wish
        self._require_allowed(turn)
        # Unindexed, the message lets recall find the same as for the draft, or as in a private conversation.
        with self._memory.not_yet_indexed(message.id):
            self.history.add_message(message, question, turn.earlier)
            yield Asked(message)
            if wish and wish.is_explicit:  # the model may well say that it has forgotten
                yield Notice("Nothing was erased. To erase something for good, ask for that in a message of its own.")
            yield Progress("Remembering")
            yield from self._note_correction(message, turn.earlier, question)
            window = self._windows.ending_with(turn.earlier, question)
            for preference in note_preferences(message, self._memory, self._runtime.reader) if question.save else []:
                yield Notice(f"Noted as a preference: {preference.text}")
            if window.unmentioned:
                yield left_behind(window.unmentioned, question.save)
                window.unmentioned = 0
            with self._windows.trimming(window):
                briefing, notices = self.model_turns.append(window, turn)
        yield from notices
        yield from self.model_turns.answer(window, briefing, turn, stop)

    def _say(self, turn: ChatTurn, text: str) -> Iterator[ChatEvent]:
        self.history.add_message(turn.message, turn.question, turn.earlier)
        self.history.add_reply(reply := turn.reply(text), turn.question)
        self._windows.extend(turn.earlier, turn.message, reply)
        yield Asked(turn.message)
        yield Words(text)
        yield Answered(reply, stopped=False)

    def _run(self, turn: ChatTurn, request: ToolRequest, stop: Event) -> Iterator[ChatEvent]:
        message, asked = turn.message, turn.reading.question
        if asked or not all(step.call for step in request.steps):
            self._require_allowed(turn)
        self.history.add_message(message, turn.question, turn.earlier)
        yield Asked(message)
        if case := turn.reading.learnt:
            self._memory.save_derived([case], [*turn.earlier[-2:], message])
        if not request.follows_up:  # a second thought is no fault of the first reply
            yield from self._note_correction(message, turn.earlier, turn.question)
        for event in self._tools.run(request, turn, stop):
            if isinstance(event, Answered) and asked and not stop.is_set():
                event = yield from self._answer_the_rest(turn, event.reply, stop)
            if isinstance(event, Answered) and event.reply.text:
                self._windows.extend(turn.earlier, message, event.reply)
            yield event

    def _answer_the_rest(self, turn: ChatTurn, report: Message, stop: Event) -> Generator[ChatEvent, None, Answered]:
        """Has the model answer what was asked beside a request. It is not shown the request, which is done."""
        message = turn.message if turn.message.pasted else replace(turn.message, text=turn.reading.question)
        turn = revised(turn, message=message)
        window = self._windows.ending_with(turn.earlier, replace(turn.question, conversation=None))
        briefing, notices = self.model_turns.append(window, turn)
        yield from notices
        yield Words("\n\n")
        for event in self.model_turns.answer(window, briefing, turn, stop, report):
            if isinstance(event, Answered):
                return event
            yield event
        raise AssertionError("a turn ends with its answer")

    def _require_allowed(self, turn: ChatTurn) -> None:
        if not audience_of(turn.question, self._runtime.settings).allowed([turn.message], self._memory):
            raise InputError(KEPT_FROM_THE_SERVER)

    def _note_correction(self, message: Message, earlier: list[Message], question: Question) -> Iterator[Notice]:
        reply = earlier[-1] if earlier and earlier[-1].role == "assistant" else None
        if question.save and reply and self._feedback.correct(reply, message):
            yield Notice("Noted as a correction, for the next task like that one.")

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
            window = self._windows.ending_with(earlier, draft)
            if fold_profile:
                window.profile = profile(self._memory, audience_of(draft, self._runtime.settings))
            trial = revised(window, exchanges=list(window.exchanges))
        finally:
            self._turn.release()
        kept = revised(trial, exchanges=trial.without_last_admissions())
        known = kept.turns() if kept.exchanges else []
        turns, whole = trial.turns() + ([] if trial.knows_date(today) else prompt.greeting(today)), False
        if draft.text and cache.can_rewind and not draft.redo:
            draft = with_pastes_settled(draft, self._runtime.reader.parser)
            message = new_message(draft, str(draft.conversation))
            reading, is_in_doubt = self._readings.read_draft(message, earlier, draft)
            if is_in_doubt and model.profile.reads_requests and len(draft.text.split()) >= WORDS_OF_A_DOUBT:
                cache.read_ahead(second_opinion.opening(), second_opinion.LANE, stop)
            if reading.needs_the_model:
                message = replace(message, acts=reading.acts)
                self.model_turns.append(trial, ChatTurn(message, draft, reading, earlier))
                turns, whole = trial.turns(), True
        # A draft may never be sent, so it must not cost any of the earlier turns.
        if turns[: len(known)] == known and model.prompt_length(turns) < self.model_turns.budget.prompt:
            cache.read_ahead(turns, LANE, stop, whole=whole)

    def wait_for_turn_to_end(self, seconds: float) -> None:
        if self._turn.acquire(timeout=seconds):
            self._turn.release()

    def leave(self, conversation: str) -> None:
        """Drops a conversation's window.

        For a private conversation, also drops its messages and all that the model has read.
        """
        if self.release(conversation):
            for briefer in self.model_turns.briefers.values():
                briefer.screening.reset()
            with suppress(Cancelled):
                self._runtime.wipe()

    def release(self, conversation: str) -> bool:
        """Drops a conversation's window and its unstored messages. Returns whether it was private."""
        self._windows.drop(conversation)
        return self.history.drop_private(conversation)

    def drop_prompts(self) -> None:
        """Drops the windows, since they hold earlier turns' excerpts, of which one may just have been called wrong."""
        self._windows.clear()

    def reset(self) -> None:
        """Drops the windows, the caches and the replies in private conversations.

        Any of these may hold what was just forgotten.
        """
        self.drop_prompts()
        for audience in Audience:
            self.model_turns.briefers[audience].screening.reset()
            self._guides[audience].reset()
        self.history.drop_private_replies()

    def close(self) -> None:
        self.history.clear()
        self.reset()

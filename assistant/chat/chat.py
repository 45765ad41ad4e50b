"""Conversations in progress, and one turn of them."""

from collections.abc import Iterator, Sequence
from threading import Event, Lock

from msgspec.structs import replace

from assistant.answers.briefing import Briefer, Briefing
from assistant.answers.material import without_orders
from assistant.answers.notes import Note
from assistant.browsing import recollection
from assistant.chat.assembly import Budget, append_message, left_behind
from assistant.chat.window import Window, exchanges_of
from assistant.chat.writer import LANE, Writer
from assistant.clock import now
from assistant.errors import InputError
from assistant.events import Answered, Asked, ChatEvent, ForgetWished, Notice, Question, Recalled, Recollection
from assistant.forgetting.wishes import request_for
from assistant.language.statements import material_in
from assistant.language.text import checked
from assistant.language.wishes import wish_to_forget
from assistant.memory import Memory
from assistant.preferences import note_preferences
from assistant.profile import profile
from assistant.runtime import Runtime
from assistant.settings import ChatSettings
from assistant.sleep.extract import reopening
from models.progress import Progress
from storage.records import PASTED, TYPED, Fact, Message, new_id

# How much of a stored conversation is read again when it is resumed: about half a minute on two cores.
RESUMED_TOKENS = 800
# The vectors of a longer message are left to sleep.
EMBEDDED_AT_ONCE = 20_000


class Chat:
    def __init__(self, memory: Memory, runtime: Runtime, settings: ChatSettings) -> None:
        self._memory = memory
        self._runtime = runtime
        self._settings = settings
        self._briefer = Briefer(memory, runtime)
        self._windows: dict[str, Window] = {}
        self._unsaved: dict[str, list[Message]] = {}
        self._turn = Lock()
        self.tokens_per_second: float | None = None

    def ask(self, question: Question, stop: Event) -> Iterator[ChatEvent]:
        with self._turn:
            yield from self._take_turn(question, stop)

    def _take_turn(self, question: Question, stop: Event) -> Iterator[ChatEvent]:
        conversation = question.conversation or new_id()
        earlier = self.history(conversation) if question.conversation else []
        wish = None if question.pasted else wish_to_forget(question.text)
        at = question.at or now()
        if wish and not wish.goes_on and (request := request_for(wish, earlier, self._memory, self._briefer, at)):
            yield ForgetWished(request)
            return
        message, earlier, retried = self._accept(question, conversation, earlier)
        yield Asked(message)
        if wish and wish.is_explicit:  # the model may well say that it has forgotten
            yield Notice("Nothing was erased. To erase something for good, ask for that in a message of its own.")

        yield Progress("Remembering")
        for preference in note_preferences(message, self._memory, self._runtime.reader) if question.save else []:
            yield Notice(f"Noted as a preference: {preference.text}")
        window = self._window(conversation, earlier, question.use_memory)
        if question.conversation:
            self._windows[conversation] = window
        engine = self._runtime.engine
        budget = Budget.of(self._settings, engine.context_tokens)
        if window.unmentioned:
            yield left_behind(window.unmentioned, question.save)
            window.unmentioned = 0
        briefing = Briefing()
        if question.use_memory:
            in_view = window.in_view() | ({retried.id} if retried else set())
            briefing = self._briefer.brief(message, earlier, in_view)
        briefing, notices = append_message(window, message, question, briefing, self._runtime, budget)
        yield from notices
        yield Recalled(self._recollections(briefing.given))

        in_prompt = dict.fromkeys([*window.given(), *(seen.id for seen in window.messages())])
        stored = [id_ for id_ in in_prompt if id_ != message.id and self._memory.get(id_)]
        writer = Writer(self._runtime, self._settings, question, briefing, stop)
        try:
            yield from writer.write(window.turns(), budget.reply)
        finally:  # what was shown is kept, even if the reader went away
            cited = writer.cited()
            sources = tuple(dict.fromkeys(note.record.id for note in cited))
            reply = Message(
                text=writer.text,
                at=max(question.at or now(), message.at),
                conversation=conversation,
                role="assistant",
                sources=sources,
                parent=message.id,
                replaces=retried.id if retried else None,
                context=tuple(id_ for id_ in stored if id_ not in sources),
            )
            self._keep_reply(window, reply, question)
            self.tokens_per_second = writer.tokens_per_second or self.tokens_per_second
        yield Answered(reply, stop.is_set(), self._recollections(cited))

    def _recollections(self, notes: Sequence[Note]) -> tuple[Recollection, ...]:
        return tuple(recollection(self._memory, note.record, note.words, note.why) for note in notes)

    def read_ahead(self, conversation: str) -> None:
        """Has the model read the conversation so far, with any profile changes folded into the prefix."""
        engine = self._runtime.engine
        if not self._turn.acquire(blocking=False):
            return
        try:
            window = self._window(conversation, self.history(conversation), use_memory=True)
            self._windows[conversation] = window
            window.profile = profile(self._memory)
            turns = window.turns()
        finally:
            self._turn.release()
        if engine.prompt_length(turns) < Budget.of(self._settings, engine.context_tokens).prompt:
            engine.read_ahead(turns, LANE)

    def wait_for_turn_to_end(self, seconds: float) -> None:
        if self._turn.acquire(timeout=seconds):
            self._turn.release()

    def leave(self, conversation: str) -> None:
        self._windows.pop(conversation, None)
        if self._unsaved.pop(conversation, None):
            self._briefer.reset()

    def drop_prompts(self) -> None:
        """They hold the notes of earlier turns, of which one may just have been called wrong."""
        self._windows.clear()

    def reset(self) -> None:
        """Drops the unsaved replies too, since any may hold what was just forgotten."""
        self.drop_prompts()
        self._briefer.reset()
        self._unsaved = {name: [said for said in held if said.role == "user"] for name, held in self._unsaved.items()}

    def close(self) -> None:
        self._unsaved = {}
        self.reset()

    def history(self, conversation: str) -> list[Message]:
        return [*self._memory.conversation(conversation), *self._unsaved.get(conversation, [])]

    def _accept(
        self, question: Question, conversation: str, earlier: list[Message]
    ) -> tuple[Message, list[Message], Message | None]:
        """Stores the message. Returns it, the messages before it, and the reply that a retry will replace."""
        redone: list[Message] = []
        if question.redo:
            last = max((index for index, message in enumerate(earlier) if message.role == "user"), default=None)
            if last is None:
                raise InputError(f"There is no message to {question.redo} yet.")
            earlier, redone = earlier[:last], earlier[last:]
            self._unsaved[conversation] = [old for old in self._unsaved.get(conversation, []) if old not in redone]
        if question.redo == "retry":
            message = redone[0]
        else:
            message = Message(
                text=checked(question.text),
                at=question.at or now(),
                origin=PASTED if question.pasted else TYPED,
                conversation=conversation,
                role="user",
                pasted=question.pasted,
                replaces=redone[0].id if redone else None,
            )
        if not question.save:
            self._hold(message, question)
        elif question.redo != "retry":
            self._save_with_losses(message)
        return message, earlier, redone[-1] if question.redo == "retry" and len(redone) > 1 else None

    def _save_with_losses(self, message: Message) -> None:
        """The message that it edits loses its facts. Their other sources are read again in sleep."""
        with self._memory.lock:
            edited = message.replaces
            lost = [fact for fact in self._memory.live(Fact) if edited in fact.sources] if edited else []
            reread = [reopening(source) for fact in lost for source in fact.sources if source != edited]
            past = [
                replace(fact, status="past", until=message.at, sources=(edited,), wording_sources=1) for fact in lost
            ]
            self._memory.save([message, *past], dict.fromkeys(filter(self._memory.get, reread)))

    def _window(self, conversation: str, earlier: Sequence[Message], use_memory: bool) -> Window:
        """The window that ends with `earlier`: the one in use if it can be, since the model has read that."""
        count = self._runtime.engine.count
        if window := self._windows.get(conversation):
            known = {message.id for message in earlier}
            window.exchanges = [exchange for exchange in window.exchanges if exchange.message.id in known]
            if window.messages()[-1:] == earlier[-1:]:
                return window
        window = Window(profile(self._memory) if use_memory else [], exchanges_of(earlier))
        window.unmentioned = window.shrink(RESUMED_TOKENS, count)
        for exchange in window.exchanges:
            exchange.shown, _ = without_orders(exchange.shown, self._runtime.reader, material_in(exchange.message))
        return window

    def _keep_reply(self, window: Window, reply: Message, question: Question) -> None:
        message = window.exchanges[-1].message
        if reply.text:
            window.exchanges[-1].reply = reply
            if question.save:
                with self._memory.lock:  # what it drew on may have been forgotten while it was written
                    if all(map(self._memory.get, (message.id, *reply.sources, *reply.context))):
                        self._memory.save([reply])
            else:
                self._hold(reply, question)
        if question.save:
            self._memory.add_vectors([said for said in (message, reply) if 0 < len(said.text) <= EMBEDDED_AT_ONCE])

    def _hold(self, message: Message, question: Question) -> None:
        if question.conversation:
            self._unsaved.setdefault(question.conversation, []).append(message)

"""The windows of the conversations in progress. The model has read them, so they are changed as little as possible."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from assistant.chat.events import Question
from assistant.chat.prompt import OMISSION
from assistant.chat.turn import audience_of
from assistant.chat.window import Exchange, Window, exchanges_of
from assistant.chat.writer import LANE
from assistant.inference.runtime import Runtime
from assistant.language.material import material_left_in, without_orders
from assistant.language.statements import material_in
from assistant.memory.persona import persona_in
from assistant.memory.profile import profile
from assistant.memory.store import Memory
from storage.records import Message

# Less than this would show the model too little of the last exchange to be of use.
LEAST_CLIPPED_TOKENS = 64


class Windows:
    def __init__(self, memory: Memory, runtime: Runtime) -> None:
        self._memory = memory
        self._runtime = runtime
        self._in_use: dict[str, Window] = {}

    def ending_with(self, earlier: Sequence[Message], question: Question) -> Window:
        """Returns a window that ends with the messages `earlier`, reusing the conversation's window if possible.

        The window is kept for the next turn, unless the question has no conversation.
        """
        conversation, audience = question.conversation, audience_of(question, self._runtime.settings)
        earlier = audience.allowed(earlier, self._memory)
        if window := self._in_use.get(conversation or ""):
            known = {message.id for message in earlier}
            window.exchanges = [exchange for exchange in window.exchanges if exchange.message.id in known]
            held = window.messages()
            is_current = held[-1:] == earlier[-1:] and known.issuperset(message.id for message in held)
            if is_current and audience.withheld_in(self._memory).isdisjoint(window.given()):
                return window
        window = Window(profile(self._memory, audience) if question.use_memory else [], exchanges_of(earlier))
        window.persona = persona_in(self._memory)
        model = self._runtime.chat_model
        room = min(model.profile.resumed_tokens, model.profile.context_tokens // 2)
        if room >= LEAST_CLIPPED_TOKENS:
            for last in window.exchanges[-1:]:
                last.clip(room, model.count)
        window.unmentioned = window.shrink(room, model.count)
        self._disarm(window.exchanges)
        if conversation:
            self._in_use[conversation] = window
        return window

    def extend(self, earlier: Sequence[Message], message: Message, reply: Message) -> None:
        """Adds a turn that the model had no part in to the conversation's window."""
        window = self._in_use.get(message.conversation)
        if window and window.exchanges and window.messages()[-1:] == list(earlier[-1:]):
            window.exchanges += self._disarm(exchanges_of([message, reply]))

    @contextmanager
    def trimming(self, window: Window) -> Iterator[None]:
        """Cuts from the model's state whatever the block takes out of `window`, so the rest is not read again."""
        before = window.turns() if window.exchanges else []
        yield
        if (after := window.turns())[: len(before)] != before and (cache := self._runtime.chat_model.cache):
            cache.cut(before, after, LANE)

    def drop(self, conversation: str) -> None:
        self._in_use.pop(conversation, None)

    def clear(self) -> None:
        self._in_use.clear()

    def _disarm(self, exchanges: list[Exchange]) -> list[Exchange]:
        """Removes from the exchanges any orders to an assistant that their material holds."""
        for exchange in exchanges:
            exchange.shown, _ = without_orders(
                exchange.shown,
                self._runtime.reader,
                material_left_in(exchange.shown.split(OMISSION), material_in(exchange.message)),
            )
        return exchanges

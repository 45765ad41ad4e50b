"""Adds a message to a window, with its date and memories, so that the prompt and the reply fit in the context."""

from dataclasses import dataclass

from assistant.chat import prompt
from assistant.chat.selection import choose_memories
from assistant.chat.window import TURN_OVERHEAD, Exchange, Window, clip
from assistant.events import Notice, Question, Recollection
from assistant.memory import Memory
from assistant.profile import profile
from assistant.settings import ChatSettings
from models.engine import Engine
from storage.records import Message

DATE_AND_HEADINGS_TOKENS = 80


@dataclass(frozen=True)
class Budget:
    prompt: int
    memories: int
    reply: int

    @classmethod
    def of(cls, settings: ChatSettings, context_tokens: int) -> "Budget":
        reply = min(settings.reply_tokens, context_tokens // 4)
        return cls(context_tokens - reply, min(settings.memory_tokens, context_tokens // 5), reply)


def append_message(
    window: Window,
    message: Message,
    question: Question,
    memory: Memory,
    engine: Engine,
    budget: Budget,
    retried: Message | None,
) -> tuple[list[Recollection], list[Notice]]:
    count = engine.count
    card = profile(memory) if question.use_memory else []
    card_tokens = sum(count(prompt.profile_line(fact)) for fact in dict.fromkeys([*card, *window.profile]))
    closing = prompt.closing(question.brief)
    preamble = DATE_AND_HEADINGS_TOKENS + card_tokens + (budget.memories if question.use_memory else 0)
    room = budget.prompt - count(prompt.INSTRUCTIONS) - preamble - count(closing) - 3 * TURN_OVERHEAD
    text, omitted = clip(message.text, room, count)
    notices = [_clipped(omitted, len(message.text), question.save)] if omitted else []

    history_room = room - count(text)
    if sum(exchange.tokens(count) for exchange in window.exchanges) > max(history_room, 0):
        # All that stays must be read again, so make room for many turns at once.
        notices.append(left_behind(window.shrink(history_room // 2, count), question.save))
    # A line that no longer holds must go at once, though the conversation then has to be read again.
    if not window.exchanges or not all(memory.is_live(memory.get(fact.id)) for fact in window.profile):
        window.profile = card

    in_view = window.in_view() | {said.id for said in (message, retried) if said}
    memories = choose_memories(memory, message, in_view, count, budget.memories) if question.use_memory else []
    news = [fact for fact in card if fact.id not in window.given()]
    today = None if window.knows_date(message.at.date()) else message.at.date()
    shown = prompt.preamble(news, memories) + text + closing
    given = (*(fact.id for fact in news), *(recalled.record.id for recalled in memories))
    window.exchanges.append(Exchange(message, shown, whole=not omitted, dated=today, given=given))
    return memories, notices


def left_behind(messages: int, saved: bool) -> Notice:
    earlier = "The oldest message is" if messages == 1 else f"The oldest {messages} messages are"
    return Notice(f"{earlier} out of the model's view now{', but can still be recalled' if saved else ''}.")


def _clipped(omitted: int, length: int, saved: bool) -> Notice:
    return Notice(
        f"This message is too long for the model, which read its start and end: {omitted:,} of {length:,} characters "
        f"were left out.{' All of it is saved, and can be recalled.' if saved else ''}"
    )

"""Adds a message to a window, with its date and memories, so that the prompt and the reply fit in the context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from assistant.answers.briefing import Briefing
from assistant.base.text import one_line
from assistant.chat import prompt
from assistant.chat.events import Notice, Question
from assistant.chat.window import TURN_OVERHEAD, Exchange, Window, clip
from assistant.inference.runtime import Runtime
from assistant.language.material import material_left_in, without_orders
from assistant.language.moods import as_asked
from assistant.language.statements import material_in
from assistant.learning.guidance import Guidance
from assistant.reading import own_replies
from models.profile import ModelProfile
from models.turns import Turn
from storage.records import Message

DATE_AND_HEADINGS_TOKENS = 80


@dataclass(frozen=True)
class Budget:
    """How many tokens the prompt, the memories within the prompt, and the reply may take."""

    prompt: int
    memories: int
    reply: int

    @property
    def guidance(self) -> int:
        return self.prompt // 4

    @property
    def instructions(self) -> int:
        return self.prompt // 8

    @classmethod
    def of(cls, profile: ModelProfile) -> "Budget":
        context = profile.context_tokens
        reply = min(profile.reply_tokens, context // 4)
        return cls(context - reply, min(profile.memory_tokens, context // 5), reply)


def append_message(
    window: Window, message: Message, question: Question, briefing: Briefing, runtime: Runtime, budget: Budget
) -> tuple[Briefing, list[Notice]]:
    """Adds `message` to `window`. Returns the part of `briefing` that the model is told, and notices for the user."""
    count = runtime.chat_model.count
    briefing = _within(briefing, budget.memories, count)
    card_tokens = sum(count(prompt.profile_line(fact)) for fact in dict.fromkeys([*briefing.profile, *window.profile]))
    briefing = replace(briefing, guidance=_fitting(briefing.guidance, budget.guidance, count))
    examples = briefing.guidance.turns()
    shows_the_hint = runtime.chat_model.profile.needs_hints or briefing.is_worked_out
    closing = prompt.closing(briefing if shows_the_hint else replace(briefing, hint=None), question.brief)
    preamble = DATE_AND_HEADINGS_TOKENS + card_tokens + (budget.memories if question.use_memory else 0)
    preamble += _tokens(examples, count)
    window.instructions = question.instructions and clip(question.instructions, budget.instructions, count)[0]
    # What a template adds to the system turn differs from model to model.
    system = Turn("system", prompt.prefix([], window.persona, window.instructions))
    frame = runtime.chat_model.prompt_length([system, Turn("user", "?")])
    room = budget.prompt - frame - preamble - count(closing) - TURN_OVERHEAD
    text, omitted = clip(as_asked(message), room, count)
    notices = [_clipped(omitted, len(message.text), question.save)] if omitted else []
    material = material_left_in(text.split(prompt.OMISSION), material_in(message))
    text, orders = without_orders(text, runtime.reader, material)
    notices += [_orders_left_out(orders)] if orders else []

    if briefing.account == "retold":  # a model would mix the earlier turns into it
        window.exchanges = []
    elif briefing.from_memory and briefing.query and briefing.query.text == text:  # a follow-up needs them
        window.exchanges = window.without_last_admissions()
    elif not (briefing.from_memory or {"writing", "advice", "general"}.isdisjoint(message.acts)):
        window.hide_admissions(own_replies.noted(briefing.locale))
    history_room = room - count(text)
    if sum(exchange.tokens(count) for exchange in window.exchanges) > max(history_room, 0):
        # Make room for many turns at once, since some models must then read the rest again.
        notices.append(left_behind(window.shrink(history_room // 2, count), question.save))
    # A profile fact that no longer holds must go at once. A new fact comes with this turn.
    holding = {fact.id for fact in briefing.profile}
    window.profile = [fact for fact in (window.profile if window.exchanges else briefing.profile) if fact.id in holding]

    news = [fact for fact in briefing.profile if fact.id not in window.given()]
    today = None if window.knows_date(message.at.date()) else message.at.date()
    in_view = "".join(exchange.excerpts for exchange in window.exchanges)
    excerpts = "" if briefing.account == "listed" else prompt.excerpts(briefing, in_view)  # the reply has them
    shown = prompt.profile_news(news) + excerpts + text + closing
    given = (*(fact.id for fact in news), *briefing.drawn_on)
    window.exchanges.append(Exchange(message, shown, not omitted, today, given, excerpts, examples))
    return briefing, notices


def _within(briefing: Briefing, room: int, count: Callable[[str], int]) -> Briefing:
    """Returns `briefing` with only the excerpts that fit in `room` tokens."""
    fitting = []
    for excerpt in briefing.given:
        if (cost := count(prompt.excerpt_line(excerpt, briefing.needs_dates))) <= room:
            fitting.append(excerpt)
            room -= cost
    groups = briefing.excerpts, briefing.limits, briefing.tastes
    excerpts, limits, tastes = ([excerpt for excerpt in group if excerpt in fitting] for group in groups)
    return replace(briefing, excerpts=excerpts, limits=limits, tastes=tastes, hint=briefing.hint if excerpts else None)


def _fitting(guidance: Guidance, room: int, count: Callable[[str], int]) -> Guidance:
    """Drops the furthest examples, and then everything, until `guidance` fits in `room` tokens."""
    if guidance.template:
        guidance = replace(guidance, examples=(), failures=(), corrections=(), advice=(), reasons=False)
    while _tokens(guidance.turns(), count) + count(guidance.closing()) > room:
        guidance = replace(guidance, examples=guidance.examples[1:]) if guidance.examples else Guidance()
    return guidance


def _tokens(turns: Sequence[Turn], count: Callable[[str], int]) -> int:
    return sum(count(turn.text) + TURN_OVERHEAD for turn in turns)


def _orders_left_out(orders: list[str]) -> Notice:
    first = one_line(orders[0], 80)
    return Notice(f"The model was not shown what looks like an order to it inside your material: “{first}”")


def left_behind(messages: int, saved: bool) -> Notice:
    """Returns the notice that the oldest messages are out of the model's view."""
    earlier = "The oldest message is" if messages == 1 else f"The oldest {messages} messages are"
    return Notice(f"{earlier} out of the model's view now{', but can still be recalled' if saved else ''}.")


def _clipped(omitted: int, length: int, saved: bool) -> Notice:
    return Notice(
        f"This message is too long for the model, which read its start and end: {omitted:,} of {length:,} characters "
        f"were left out.{' All of it is saved, and can be recalled.' if saved else ''}"
    )

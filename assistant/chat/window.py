"""The part of a conversation that the model sees: a frozen prefix, then turns that are only ever appended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

from assistant.chat import prompt
from assistant.language.detection import locale_of
from assistant.language.moods import only_asks
from assistant.language.replies import is_an_admission
from assistant.reading import own_replies
from assistant.tools.registry import may_change_something
from models.turns import Turn
from storage.records import Fact, Message, Persona

# What a template adds around a turn, rounded up.
TURN_OVERHEAD = 8
# Each token in view slows the model, but a cut has a fixed cost, so spent excerpts go once they reach this many.
SPENT_TOKENS = 150


@dataclass
class Exchange:
    """A message of the user's as the model reads it, and the reply."""

    message: Message
    shown: str  # the user's turn exactly as the model reads it
    whole: bool = True  # False if the message was clipped
    dated: date | None = None
    given: tuple[str, ...] = ()  # the memories and profile facts in `shown`
    excerpts: str = ""  # the part of `shown` that is of use for this turn alone
    examples: Sequence[Turn] = ()  # they precede the message, as if they had been asked and answered
    reply: Message | None = None
    shown_reply: str | None = None  # what the model reads of a reply that was too long, or that code wrote

    def turns(self) -> list[Turn]:
        reply = [Turn("assistant", self.shown_reply or self.reply.text)] if self.reply else []
        return [*(prompt.greeting(self.dated) if self.dated else []), *self.examples, Turn("user", self.shown), *reply]

    @property
    def is_fruitless(self) -> bool:
        """Whether it is a question that got only an admission."""
        return bool(
            self.reply and not self.reply.sources and only_asks(self.message) and is_an_admission(self.reply.text)
        )

    def tokens(self, count: Callable[[str], int]) -> int:
        return sum(count(turn.text) + TURN_OVERHEAD for turn in self.turns())

    def clip(self, room: int, count: Callable[[str], int]) -> None:
        """Cuts the middle out of the message and the reply to fit `room`, of which each may claim half."""
        room, reply = room - 2 * TURN_OVERHEAD, self.shown_reply or (self.reply.text if self.reply else "")
        self.shown, omitted = clip(self.shown, max(room // 2, room - count(reply)), count)
        self.shown_reply, _ = clip(reply, room - count(self.shown), count)
        self.whole = not omitted


@dataclass
class Window:
    profile: list[Fact]
    exchanges: list[Exchange] = field(default_factory=list)
    unmentioned: int = 0  # messages left behind, of which the user has not been told yet
    persona: Persona | None = None
    instructions: str = ""  # a client's

    def turns(self) -> list[Turn]:
        history = (turn for exchange in self.exchanges for turn in exchange.turns())
        return [Turn("system", prompt.prefix(self.profile, self.persona, self.instructions)), *history]

    def messages(self) -> list[Message]:
        return [message for exchange in self.exchanges for message in (exchange.message, exchange.reply) if message]

    def in_view(self) -> set[str]:
        """Returns the ids of the messages that the model can read in full."""
        clipped = {exchange.message.id for exchange in self.exchanges if not exchange.whole}
        clipped |= {
            one.reply.id for one in self.exchanges if one.reply and one.shown_reply not in (None, one.reply.text)
        }
        return {message.id for message in self.messages()} - clipped

    def given(self) -> list[str]:
        """Returns the ids of the profile facts and memories that the prompt holds."""
        opening = filter(None, [self.persona, *self.profile])
        return [*(record.id for record in opening), *(id_ for exchange in self.exchanges for id_ in exchange.given)]

    def knows_date(self, today: date) -> bool:
        return next((exchange.dated for exchange in reversed(self.exchanges) if exchange.dated), None) == today

    def without_last_admissions(self) -> list[Exchange]:
        """Returns the exchanges without those at the end that only admit not knowing, which a model would imitate."""
        kept = list(self.exchanges)
        while kept and kept[-1].is_fruitless:
            kept.pop()
        return kept

    def hide_admissions(self, in_their_place: str) -> None:
        """Shown that it did not know an answer, a small model says so to a request for a text or for advice too."""
        for exchange in self.exchanges:
            if exchange.is_fruitless:
                exchange.shown_reply = in_their_place

    def drop_spent_excerpts(self, count: Callable[[str], int]) -> None:
        """Removes the excerpts and examples of earlier turns, once that is worth a cut.

        The replies hold what was made of the excerpts, and a later question gets its own.
        """
        earlier = self.exchanges[:-1]
        excerpts = sum(count(exchange.excerpts) for exchange in earlier)
        if excerpts >= SPENT_TOKENS or any(exchange.examples for exchange in earlier):
            for exchange in earlier:
                exchange.examples = ()
                exchange.shown, exchange.excerpts = exchange.shown.replace(exchange.excerpts, "", 1), ""

    def shrink(self, room: int, count: Callable[[str], int]) -> int:
        """Drops the oldest exchanges until the others fit in `room`. Returns how many messages went."""
        before = len(self.messages())
        for kept, exchange in enumerate(reversed(self.exchanges)):
            room -= exchange.tokens(count)
            if room < 0:
                del self.exchanges[: len(self.exchanges) - kept]
                break
        return before - len(self.messages())


def exchanges_of(messages: Sequence[Message]) -> list[Exchange]:
    """Rebuilds the exchanges of a stored conversation, without the memories that the model was given at the time."""
    exchanges: list[Exchange] = []
    for message in messages:
        if message.role == "user":
            exchanges.append(
                Exchange(message, f"{message.speaker}: {message.text}" if message.speaker else message.text)
            )
        elif exchanges and (message.parent or not exchanges[-1].reply):  # a reply can outlive its forgotten message
            exchanges[-1].reply, exchanges[-1].shown_reply = message, _in_place_of_a_report(message)
    return exchanges


def _in_place_of_a_report(reply: Message) -> str | None:
    """Shown "Reminder set: …" as words of its own, a small model reports the next message as a reminder too."""
    if not may_change_something(reply.calls):
        return None
    return reply.text.partition("\n\n")[2] or own_replies.noted(locale_of(reply.text))


def clip(text: str, room: int, count: Callable[[str], int]) -> tuple[str, int]:
    """Cuts the middle out of `text` to fit `room`. Returns the result, and how many characters were left out.

    The start and the end are kept, since requests usually stand there.
    """
    if count(text) <= room:
        return text, 0
    keep = len(text)
    clipped = text
    while keep and (tokens := count(clipped)) > room:
        keep = max(min(keep - 1, int(0.95 * keep * room / tokens)), 0)
        clipped = text[: keep - keep // 3] + prompt.OMISSION + text[len(text) - keep // 3 :]
    return clipped, len(text) - keep

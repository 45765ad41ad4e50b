"""Reads a message in the light of the reply before it: an answer to a tool's question, or a second thought."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assistant.language.clause import QUESTIONS, TALK, likeliest
from assistant.language.cues import NEGATION
from assistant.language.folding import folded
from assistant.language.locale import holds_any
from assistant.language.numbers import with_digits
from assistant.language.times.spans import period_ahead, time_in
from assistant.language.times.words import kinds_of
from assistant.reading.marks import with_marks
from assistant.reading.offers import offer_for
from assistant.reading.time_words import with_whole_time
from assistant.tools import finding, lists
from assistant.tools.calls import YES, Call, ToolContext
from assistant.tools.matching import fitting
from assistant.tools.registry import arguments_of, call_of, is_valid
from storage.records import Message, Note, Record, Reminder, of_kind

LONGEST_ANSWER, WORDS_IN_A_CHOICE, WORDS_FOR_ALL = 200, 6, 3
LEAST_FOLLOW_UP, LEAST_CONSENT, SURELY_TALK = 0.25, 0.5, 0.8


@dataclass(frozen=True)
class FollowUp:
    """A message of one clause, `text`, after `reply`."""

    text: str
    reply: Message
    context: ToolContext
    chances: Mapping[str, float]

    def call(self) -> Call | None:
        """Returns the call that the message stands for, and notes in the context what that call rests on."""
        last = Call.parse(self.reply.calls[-1]) if self.reply.calls else None
        if len(self.text) > LONGEST_ANSWER or (last and not is_valid(last)):
            return None
        if self.reply.awaits and (answered := self._answer(last)):
            asked = of_kind(
                filter(None, map(self.context.memory.get, (*self.reply.context, self.reply.parent))), Message
            )
            asked = asked if last else asked[-1:]  # the context of a model's reply is its whole prompt
            self.context.basis = tuple(message.id for message in asked)
            self.context.material = {**with_marks(asked[0])[1], **self.context.material} if asked else {}
            return answered
        return self._second_thought(last) if last and not self.reply.awaits else None

    @property
    def declines(self) -> bool:
        act = likeliest(self.chances)
        if self.reply.awaits in (YES, "which") and self._has_reservations and act not in TALK:
            return not self.context.read_as(self.text, act)["noun"]  # with one, it is a request of its own
        return bool(self.reply.awaits) and act in ("no", "undo") and not self._time()

    @property
    def _has_reservations(self) -> bool:
        """As in "not the first one", "yes but keep the cat one" and "is that all of them?"."""
        return bool(NEGATION.search(self.text) or holds_any(self.text, "exceptions") or self.text.endswith("?"))

    @property
    def _agrees(self) -> bool:
        return self.chances[YES] >= LEAST_CONSENT and not self._has_reservations

    def _answer(self, last: Call | None) -> Call | None:
        awaits, context = self.reply.awaits, self.context
        if not last:
            return self._offer_taken()
        given, options = arguments_of(last), list(context.last.changed)
        if awaits in (YES, "which"):
            context.chosen = options * self._agrees if awaits == YES else self._picked(options)
            return last if context.chosen else None
        answer = self._time(given.get("when", "")) if awaits == "when" else self._words(awaits)
        if not (answer and awaits):
            return None
        context.chosen = options if last.tool in ("move", "reword") else ()
        if last.tool == "remind" and awaits == "what" and not given["when"]:
            clause = context.read_as(answer, "plan")
            if clause["what"] and context.moment(clause["when"]):
                return call_of("remind", what=clause["what"], when=clause["when"])
        return call_of(last.tool, **given | {awaits: answer})

    def _offer_taken(self) -> Call | None:
        asked = self.context.memory.get(self.reply.parent)
        if not (isinstance(asked, Message) and self._agrees):
            return None
        return offer_for(asked, self.context)

    def _second_thought(self, last: Call) -> Call | None:
        handled = self.context.last.changed
        if last.tool in ("agenda", "reminders") and self.chances["time"] >= LEAST_FOLLOW_UP:
            context, when = self.context, self.context.read_as(self.text, "time")["when"]
            is_read = period_ahead(when, context.message.at, context.zone, context.locale)
            return call_of("agenda", when=when) if is_read else None
        if (
            last.tool in ("remind", "schedule", "move", "snooze")
            and of_kind(handled, Reminder)
            and (other := self._time())
        ):
            return call_of("move", which="it", when=other)
        if last.tool in ("add", "tick") and of_kind(handled, Note) and self.chances["more"] >= LEAST_FOLLOW_UP:
            items = self.context.read_as(self.text, "more")["items"]
            return call_of(last.tool, items=items) if items else None
        return None

    def _time(self, unread: str = "") -> str | None:
        """Returns the time that the message gives, with the day of an earlier try if it names none itself."""
        context, when = self.context, self.text.rstrip(".!?")
        if not (context.moment(when) and self.chances["telling"] < 0.5):  # "evening!" is a greeting
            if self.chances["time"] < LEAST_FOLLOW_UP:
                return None
            clause = self.context.read_as(self.text, "time")
            when = with_whole_time(clause, lambda words: bool(context.moment(words)))["when"]
            before = self.text.partition(when.partition(" ")[0])[0].split()[-1:] if when else []
            if before and before != ["no"] and NEGATION.fullmatch(before[0]):  # "not tomorrow"
                return None
        moment = context.moment(when)
        if moment and not moment.names_the_day:
            day = time_in(unread, context.message.at, context.zone, context.locale)
            return f"{day[0]} {when}" if day and context.moment(f"{day[0]} {when}") else when
        return when or None

    def _words(self, awaits: str | None) -> str | None:
        """Returns the whole message as the answer, unless the user has turned to something else."""
        text, act = self.text.rstrip(".!"), likeliest(self.chances)
        if awaits == "list":
            named = self.context.read_as(text, "add")["list"]
            return next(filter(None, (lists.known_as(self.context.memory, each) for each in (text, named))), None)
        if awaits == "items" and act == "more":
            return self.context.read_as(text, act)["items"] or text
        if awaits == "items" and self.chances["add"] + self.chances["todo"] >= LEAST_FOLLOW_UP:
            clause = self.context.read_as(text, "add")
            if clause["items"] and not clause["noun"]:  # all after the verb, since the list is known
                return text[next(word.start for word in clause.words if word.role == "items") :]
        is_a_request = act not in TALK and self.context.read_as(text, act)["noun"]
        asks = text.endswith("?") or (act in (*QUESTIONS, "clock", "agenda") and self.chances[act] > 0.9)
        asks |= self.chances["writing"] >= SURELY_TALK and len(text.split()) > WORDS_IN_A_CHOICE
        tells = self.chances["telling"] >= SURELY_TALK and len(text.split()) > WORDS_FOR_ALL + 1
        return None if is_a_request or asks or tells or act in (YES, "no", "undo") else text

    def _picked(self, options: Sequence[Record]) -> Sequence[Record]:
        """Returns the options that the message picks: by their place, their words or their time."""
        context, act = self.context, likeliest(self.chances)
        words = re.findall(r"[\w:]+", folded(self.text))
        if len(words) > WORDS_IN_A_CHOICE or (act not in TALK and context.read_as(self.text, act)["noun"]):
            return ()
        if self._has_reservations or act in ("no", "undo"):
            return ()
        if holds_any(self.text, "all") and len(words) <= WORDS_FOR_ALL:
            return options
        if holds_any(self.text, "last"):
            return options[-1:]
        if len(named := fitting(self.text, options).records) == 1:
            return named
        day = time_in(self.text, context.message.at, context.zone, context.locale)
        is_a_time = any(
            kinds_of(word, context.locale) & {"weekday", "month name", "day", "part"} for word in words if len(word) > 2
        )
        digits = with_digits(self.text.lower(), context.locale)
        if (place := re.search(r"(?<![\w:])[1-9](?![\d:]| ?[ap]m)", digits)) and not is_a_time:
            return options[int(place[0]) - 1 : int(place[0])]
        on = day[0] if day else context.read_as(self.text, "cancel")["on"]
        timely = finding.due_on(context, on, of_kind(options, Reminder)) if on else []
        return timely if len(timely) == 1 else ()

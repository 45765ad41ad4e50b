"""Reads each message of a chat, with the turns before it and, if need be, with the model."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from threading import Event

from msgspec.structs import replace as revised

from assistant.base.zones import Zone
from assistant.chat.events import Question
from assistant.inference.runtime import Runtime
from assistant.language.clause import FOLLOW_UP
from assistant.language.detection import locale_of
from assistant.language.head_updates import forcing
from assistant.language.locale import ENGLISH
from assistant.learning.guide import Guide
from assistant.learning.misreadings import corrected_parser, misreading_in
from assistant.memory.privacy import Audience, chat_audience
from assistant.memory.readable import WithoutPrivate
from assistant.memory.store import Memory
from assistant.reading import second_opinion
from assistant.reading.acts import SecondOpinion
from assistant.reading.reader import MessageReader
from assistant.reading.reading import Reading, ToolRequest
from assistant.recall.search import Search
from assistant.tools.calls import YES, PlannedCall, ToolContext
from assistant.tools.registry import call_of, is_for_tools
from assistant.tools.undo import last_change
from models.errors import Cancelled
from storage.records import Message

MESSAGES_FOR_THE_LANGUAGE = 3
# Each `dormouse ask` is a conversation of its own. For this long, the next one can answer a tool's question.
STILL_ASKING = timedelta(minutes=10)


class Readings:
    def __init__(self, memory: Memory, runtime: Runtime, guides: Mapping[Audience, Guide]) -> None:
        self._memory = memory
        self._runtime = runtime
        self._guides = guides

    def read(self, message: Message, earlier: Sequence[Message], question: Question, stop: Event) -> Reading:
        def ask_the_model(text: str, acts: Sequence[str]) -> str | None:
            with suppress(Cancelled):
                return second_opinion.chosen_by(self._runtime.chat_model, text, acts, stop)
            return None

        settings = self._runtime.settings
        is_allowed = settings.chat_profile.reads_requests and chat_audience(settings).allowed([message], self._memory)
        return self._read(message, earlier, question, ask_the_model if is_allowed else None, is_sent=True)

    def read_draft(self, draft: Message, earlier: Sequence[Message], question: Question) -> tuple[Reading, bool]:
        """Reads without the model. Also returns whether the model would have been asked."""
        doubts: list[str] = []
        return self._read(draft, earlier, question, lambda text, _: doubts.append(text), is_sent=False), bool(doubts)

    def _read(
        self,
        message: Message,
        earlier: Sequence[Message],
        question: Question,
        opinion: SecondOpinion | None,
        is_sent: bool,
    ) -> Reading:
        earlier = Audience.OTHERS.allowed(earlier, self._memory) if question.client else earlier
        reply = earlier[-1] if earlier and earlier[-1].role == "assistant" else self._open_question(message, question)
        before = [said for said in earlier if said.role == "user"][-MESSAGES_FOR_THE_LANGUAGE:]
        locale = ENGLISH
        for said in (*before, message):
            locale = locale_of(said.own_words, locale)
        # A task of another kind makes no request, as in "Tag this: cancel my reminder".
        named, audience = question.environment, Audience.OTHERS if question.client else Audience.USER
        if not is_for_tools(named) if named else self._guides[audience].is_framed_as_known(message.text):
            return Reading()
        search = Search(self._memory, self._runtime, audience) if question.use_memory else None
        parser = corrected_parser(self._runtime.reader.parser, self._memory)
        records = WithoutPrivate(self._memory) if question.client else self._memory
        context = ToolContext(records, search, message, Zone(question.zone), parser, locale)
        again = self._read_again(context, *earlier[-2:]) if is_sent and question.save and earlier[1:] else None
        return again or MessageReader(context, reply, opinion).read()

    def _read_again(self, context: ToolContext, asked: Message, reply: Message) -> Reading | None:
        """If the message says that `asked` was misread, takes back what was done, and does what was meant."""
        reader = self._runtime.reader
        if not chat_audience(self._runtime.settings).allowed([asked], self._memory):
            return None
        found = (
            misreading_in(context.message, asked, reply, context.parser, reader) if reply.parent == asked.id else None
        )
        if not found:
            return None
        act, case = found
        correction = context.message.text
        in_its_words = revised(context.message, text=asked.text, pasted=asked.pasted)
        parser = reader.parser.updated(forcing(act, case.text))
        context = replace(context, message=in_its_words, parser=parser, basis=(asked.id,))
        request = MessageReader(context, None, None).read().request
        meant = [step for step in (request.steps if request else ()) if step.tool != "undo"]
        if act == "add":  # the correction may name the list, which the misread message did not
            items, named = context.read_as(case.text, act)["items"], reader.parser.read_as(correction, act)["list"]
            meant = [PlannedCall("add", call_of("add", items=items, list=named))] if items and named else meant
        is_undone = last_change(context.memory) == reply
        if (act != "telling" and not meant) or (reply.undo and not is_undone):
            return None
        steps = [PlannedCall("undo", call_of("undo"))] * is_undone + meant
        return Reading(
            context.locale, ToolRequest(correction, steps, context, follows_up=True), learnt=case, acts=(FOLLOW_UP,)
        )

    def _open_question(self, message: Message, question: Question) -> Message | None:
        for last in [] if question.conversation else self._memory.latest(1):
            if last.calls and last.awaits in (YES, "which", "when") and abs(message.at - last.at) < STILL_ASKING:
                return last
        return None

"""Takes a turn with the tools of the user's servers, if any bear on the message, and stores the experience.

A server is another program, so the model that writes its arguments is shown nothing that is marked private.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from threading import Event

from msgspec.structs import replace as revised

from assistant.answers.briefer import Briefer
from assistant.base.clock import now, spell_day
from assistant.base.text import one_line
from assistant.base.zones import Zone
from assistant.chat import prompt
from assistant.chat.consent import Consents
from assistant.chat.events import Answered, Asked, ChatEvent, Words
from assistant.chat.history import History
from assistant.chat.server_prompt import NoValidCall, ServerPrompt, with_those_used
from assistant.chat.server_runner import MOST_STEPS, ServerRunner
from assistant.chat.turn import ChatTurn
from assistant.inference.runtime import Runtime
from assistant.language.clause import TELLING
from assistant.language.material import without_orders
from assistant.language.terms import terms
from assistant.language.voice import POINTER
from assistant.learning.feedback import Feedback, case_id
from assistant.learning.guidance import Guidance
from assistant.learning.guide import Guide
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from assistant.tools.calls import ToolContext
from assistant.tools.interface import Tool
from assistant.tools.registry import TOOLS, is_for_a_server
from assistant.tools.servers.controls import ToolControls
from assistant.tools.servers.nearest import ToolFinder, in_words
from assistant.tools.servers.running import RunningServers
from assistant.tools.servers.steps import Step, has_called_a_server, lines_of, steps_in
from models.errors import Cancelled
from models.lanes import Lane, Priority
from storage.records import Experience, Message, Record

LANE = Lane("chat with tools", Priority.CHAT)
LONGEST_REQUEST, LAST_REPLY_CHARACTERS, MOST_MEMORIES = 1500, 600, 2
# How close a tool must be, on the embedder's scale, for the model to be asked whether it is wanted. It has to be
# closer to a message that has been understood as something else.
LEAST_CLOSENESS, LEAST_IF_UNDERSTOOD, SURELY_TELLING = 0.45, 0.85, 0.9
DECLINED = "The user did not allow that."


class ServerTurns:
    def __init__(
        self, memory: Memory, runtime: Runtime, guide: Guide, briefer: Briefer, history: History, feedback: Feedback
    ) -> None:
        """`guide` and `briefer` must be those for `Audience.OTHERS`."""
        self._memory = memory
        self._runtime = runtime
        self._guide = guide
        self._briefer = briefer
        self._history = history
        self._feedback = feedback
        self._finder = ToolFinder(runtime.embedder)
        self.consents = Consents()

    def take(self, turn: ChatTurn, stop: Event) -> Generator[ChatEvent, None, ChatTurn | None]:
        """Returns the turn, having stored nothing, if the message turns out to need no server."""
        if turn.question.client and turn.question.reads_only:  # even a read may reach what it was never granted
            return turn
        with closing(RunningServers(ToolControls(self._memory), stop, turn.question.save)) as servers:
            offered = [tool for tool in servers.tools() if not (tool.changes and turn.question.reads_only)]
            if not offered:
                return turn
            before, named = self._turn_before(turn), turn.question.environment
            text = turn.message.own_words
            if turn.question.use_memory and not (named or any(_names_the_server(text, tool) for tool in offered)):
                named = self._guide.server_of(text, {tool.environment for tool in offered})
            if not (tools := self._tools_for(turn, before, offered, named)):
                return turn
            # If it did want a tool, the chat model may well say that it has used one.
            watched = replace(turn, reading=replace(turn.reading, claims="all", holds_back=True))
            asking, drawn_on = self._prompt(turn, before, tools, offered)
            try:
                is_wanted = before or named or asking.is_wanted(stop)
                first = asking.next_call([], stop, may_end=not turn.question.environment) if is_wanted else None
            except (Cancelled, NoValidCall):
                return watched
            if not first or first.tool in TOOLS:
                return watched
            self._history.add_message(turn.message, turn.question, turn.earlier)
            yield Asked(turn.message)
            yield from self._run(turn, before, asking, first, drawn_on, stop)
        return None

    def _turn_before(self, turn: ChatTurn) -> Sequence[Message]:
        """Returns the last request and its reply, if a server answered that."""
        last = turn.earlier[-2:]
        is_a_servers = last[1:] and has_called_a_server(last[1])
        return last if is_a_servers and Audience.OTHERS.allowed(turn.earlier, self._memory)[-2:] == last else ()

    def _tools_for(
        self, turn: ChatTurn, before: Sequence[Message], tools: Sequence[Tool], named: str | None
    ) -> Sequence[Tool]:
        text, reading = turn.message.own_words.strip(), turn.reading
        wanted = [tool for tool in tools if tool.environment == named or (not named and _names_the_server(text, tool))]
        tools = wanted if named or wanted else tools
        if (
            not tools
            or not 0 < len(turn.message.text) <= LONGEST_REQUEST
            or (reading.request and reading.request.follows_up)
        ):
            return ()
        if not Audience.OTHERS.allowed([turn.message], self._memory):
            return ()
        nearest = self._finder.nearest(text, tools)
        acts = self._runtime.reader.parser.acts(text)
        is_understood = reading.request or sum(acts[act] for act in TELLING) >= SURELY_TELLING
        is_near = bool(wanted) or nearest.closeness >= (LEAST_IF_UNDERSTOOD if is_understood else LEAST_CLOSENESS)
        if before and not (is_near or reading.request) and self._leans_on(turn, before[1]):
            nearest, is_near = self._finder.nearest(f"{before[0].own_words} {text}", tools), True
        # A sum over what a server returns is code's to work out.
        return [*nearest.tools, *[TOOLS["calculate"]] * ("calculate" in reading.acts)] if is_near else ()

    def _leans_on(self, turn: ChatTurn, reply: Message) -> bool:
        text = turn.message.own_words
        shares_a_word = not set(terms(text)).isdisjoint(terms(reply.text))
        return bool(POINTER.search(text)) or shares_a_word or self._feedback.finds_fault(reply, turn.message)

    def _prompt(
        self, turn: ChatTurn, before: Sequence[Message], tools: Sequence[Tool], offered: Sequence[Tool]
    ) -> tuple[ServerPrompt, list[Record]]:
        """Also returns the records that the prompt draws on."""
        message, reader, guidance = turn.message, self._runtime.reader, Guidance()
        background, drawn_on = [f"Today is {message.at:%A} {spell_day(message.at.date())}."], list[Record](before)
        if turn.question.use_memory:
            guidance = self._guide.for_task(message.text, tools[0].environment)
            tools = with_those_used(tools, offered, guidance)
            known = self._briefer.brief(message, turn.earlier, (), "other").excerpts
            known = [each for each in known if not self._is_a_request(each.record)][:MOST_MEMORIES]
            background += (prompt.excerpt_line(each, dated=False) for each in known)
            drawn_on += [*guidance.records, *(each.record for each in known)]
        if before:
            asked, answered = (one_line(each.text, LAST_REPLY_CHARACTERS) for each in before)
            background += [
                f"My last request: {asked}",
                f"Your last call: {before[1].calls[-1]}",
                f"Your reply: {answered}",
            ]
        request = without_orders(message.text, reader, message.pastes)[0]
        return ServerPrompt(self._runtime.chat_model, reader, LANE, tools, request, guidance, background), drawn_on

    def _is_a_request(self, record: Record) -> bool:
        """An earlier request, or the reply to one, would be taken for the present one."""
        return isinstance(record, Message) and (
            record.role == "assistant"
            or not TELLING.issuperset(record.acts)
            or any(
                record.id in case.sources for case in self._memory.all(Experience) if is_for_a_server(case.environment)
            )
        )

    def _run(
        self,
        turn: ChatTurn,
        before: Sequence[Message],
        asking: ServerPrompt,
        first: Step,
        drawn_on: list[Record],
        stop: Event,
    ) -> Iterator[ChatEvent]:
        question, message = turn.question, turn.message
        context = ToolContext(
            self._memory, None, message, Zone(question.zone), asking.reader.parser, turn.reading.locale
        )
        corrected = self._feedback.correct(before[1], message) if before and question.save else None
        last_calls = steps_in("\n".join(before[1].calls)) if before else []
        runner = ServerRunner(asking, context, question, self.consents, stop, last_calls)
        try:
            yield from runner.run(first)
            if runner.text:
                yield Words(runner.text)
        finally:  # a call that was made is on record, even if the caller stopped reading
            text = runner.text or (context.say("Stopped.") if runner.calls else "")
            stored = tuple(record.id for record in drawn_on if self._history.has(record.id, question))
            reply = turn.reply(text, context=stored, calls=tuple(runner.calls))
            environment = next(tool.environment for tool in asking.tools if tool.name == first.tool)
            leans = bool(before) and self._leans_on(turn, before[1])
            self._history.add_reply(reply, question, _cases_of(runner, reply, environment, leans, corrected))
        yield Answered(reply, stop.is_set(), ())


def _names_the_server(text: str, tool: Tool) -> bool:
    name = set(terms(in_words(tool.name.partition(".")[0])))
    return bool(name) and name <= set(terms(text))


def _cases_of(
    runner: ServerRunner, reply: Message, environment: str, leans: bool, corrected: Experience | None
) -> list[Experience]:
    """Returns the turn's case. Its answer is the calls that worked, so a mistake that was mended is left out of it."""
    steps, errors = runner.steps, [step.result for step in runner.steps if not step.succeeded]
    if not runner.text or not (runner.is_finished or runner.declined or errors or len(steps) == MOST_STEPS):
        return []
    is_solved = runner.is_finished and steps[-1].succeeded
    answer = lines_of(step for step in steps if step.succeeded) if is_solved else None
    if corrected and answer:  # this is what the request before should have done
        return [revised(corrected, answer=answer, sources=(*corrected.sources, reply.id))]
    case = Experience(
        id=case_id(reply),
        text=runner.prompt.request,
        at=now(),
        sources=(runner.context.message.id, reply.id),
        environment=environment,
        judge="tool",
        outcome="success" if is_solved and not errors else "failure",
        attempt=lines_of([*steps, *filter(None, [runner.declined])]),
        answer=None if leans else answer,  # "and the other one" is no example of a whole request
        feedback=DECLINED if runner.declined else next(reversed(errors), None),
    )
    return [case]

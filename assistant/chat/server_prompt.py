"""Has the model work with the tools of servers: it writes one call at a time, under their schemas, and then a reply."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Event
from typing import Any

from assistant.base.text import one_line
from assistant.chat.look_ups import LookUps, Options, row_named_in
from assistant.inference.prompt import Prompt
from assistant.language.material import without_orders
from assistant.language.questions import is_question
from assistant.language.reader import Reader
from assistant.language.times.dates import without_dates
from assistant.learning.guidance import RULES_HEADING, Guidance
from assistant.learning.trajectories import way_of
from assistant.tools.interface import Tool
from assistant.tools.schema import object_in
from assistant.tools.servers.ids import with_bare_ids
from assistant.tools.servers.nearest import in_words, summary_of
from assistant.tools.servers.schemas import closed, signature
from assistant.tools.servers.steps import Step, steps_in
from models.chat_model import ChatModel, collected
from models.lanes import Lane, Priority
from models.turns import Turn
from storage.records import Experience

CALL_TOKENS, REPLY_TOKENS, CHOICE_TOKENS, REMARK_CHARACTERS = 300, 200, 30, 400
DONE, NOTHING = "reply_to_user", "nothing"

# Models are trained on calls of this shape. Offered another way to end, a small one takes that at once.
INSTRUCTIONS = (
    "You can act on the user's computer with these tools. Carry out the request by calling one tool at a time, as "
    '{"name": ..., "arguments": ...}. Never guess what a tool could tell you.\n\nTools:'
)
TO_END = f"{DONE} {{}}: Call this once the results meet the request, or for small talk and general knowledge."
WAYS = "How earlier requests were done:"
# Told that it may stop, a small model stops. Told to go on, it goes on to changes that nobody asked for.
GO_ON = "My request was: “{}”. If it is not carried out or answered yet, make the next call."
FOUND = "Found: “{}”. No further page is needed."
ENOUGH = f"I asked only this: “{{}}”. If the results are enough for that, call {DONE}."
REPLY = "Now reply to my request in plain words, briefly, from the results above. Write no call."
WHICH_CHANGE = "A user wrote a message to their assistant. Say which action the message asks for, or say nothing."
NEEDS_A_TOOL = Prompt(
    "tools wanted",
    "Say tool if the message needs one of the tools, and chat if an assistant can answer it by itself.",
    [
        ("Tools: get forecast, list stations\nMessage: will it rain in ghent tmrw", "tool"),
        ("Tools: get forecast, list stations\nMessage: write a limerick about rain", "chat"),
        ("Tools: play track, search albums\nMessage: explain what a fugue is", "chat"),
        ("Tools: play track, search albums\nMessage: whats on that blue album", "tool"),
        ("Tools: send invoice, find customer\nMessage: whats my dentists name", "chat"),
    ],
    'root ::= "tool" | "chat"',
)


class NoValidCall(Exception):
    pass


@dataclass(frozen=True)
class ServerPrompt:
    model: ChatModel
    reader: Reader
    lane: Lane
    tools: Sequence[Tool]
    request: str
    guidance: Guidance = field(default_factory=Guidance)
    background: Sequence[str] = ()  # the date, memories and the last turn

    def is_wanted(self, stop: Event) -> bool:
        """Asked for a call, a small model writes one for anything. So it is first asked whether one is needed."""
        names = ", ".join(in_words(tool.name.partition(".")[2] or tool.name) for tool in self.tools)
        return NEEDS_A_TOOL.complete(self.model, f"Tools: {names}\nMessage: {self.request}", 3, stop) != ["chat"]

    def next_call(self, steps: Sequence[Step], stop: Event, may_end: bool = True) -> Step | None:
        """Returns None if the model is done. Raises NoValidCall if it wrote none, or had no room for one."""
        options = {tool.name: dict(tool.schema) for tool in self.tools}
        step = self._call_among(options | {DONE: closed({}, [])}, steps, stop)
        if step.tool == DONE and not may_end:
            step = self._call_among(options, steps, stop)
        given = without_dates(" ".join([self.request, *self.background]))
        if options := LookUps(self.tools, given, self.guidance.examples).instead_of(step, steps):
            with suppress(NoValidCall):
                other = self._call_among(options, steps, stop)
                step = step if any(map(other.is_the_call_of, steps)) else other
        # Having found what was asked, a small model goes on to act on it.
        has_only_read = steps and not any(map(self._changes, steps))
        follows_a_question = has_only_read and is_question(self.request) and self._changes(step)
        is_unasked = follows_a_question and not self.asks_for(self.request, step.tool, stop)
        return None if step.tool == DONE or is_unasked else with_bare_ids(step, steps)

    def reply(self, steps: Sequence[Step], stop: Event) -> str:
        turns = [*self._turns(steps), Turn("assistant", _move(Step(DONE, {}))), Turn("user", REPLY)]
        return self._written(turns, REPLY_TOKENS, stop)

    def asks_for(self, own_words: str, name: str, stop: Event) -> bool:
        """Whether the user asks for that change. The model sees no paste, description or result, which could lie."""
        options = [*sorted(tool.name for tool in self.tools if tool.changes), NOTHING]
        asking = f"Message: {own_words}\nActions: {', '.join(options)}"
        schema = closed({"action": {"enum": options}}, ["action"])
        aside = replace(self, lane=Lane(f"{self.lane.name}: change", Priority.BACKGROUND))
        answer = aside._written([Turn("system", WHICH_CHANGE), Turn("user", asking)], CHOICE_TOKENS, stop, schema)
        return object_in(answer).get("action") == name

    def _call_among(self, options: Options, steps: Sequence[Step], stop: Event) -> Step:
        import jsonschema  # slow to import, and of no use without a server

        moves = ({"name": {"const": name}, "arguments": arguments} for name, arguments in options.items())
        schema = {"anyOf": [closed(move, list(move)) for move in moves]}
        move = object_in(self._written(self._turns(steps), CALL_TOKENS, stop, schema))
        if not jsonschema.Draft202012Validator(schema).is_valid(move):  # not every model's server holds to it
            raise NoValidCall
        return Step(move["name"], move["arguments"])

    def _written(self, turns: list[Turn], most: int, stop: Event, schema: dict[str, Any] | None = None) -> str:
        profile = self.model.profile
        room = profile.context_tokens if self.lane.priority == Priority.CHAT else profile.background_tokens
        if self.model.prompt_length(turns) + most > room:
            return ""
        text, is_whole = collected(self.model.stream(turns, self.lane, most, schema=schema, stop=stop))
        return text if is_whole else ""

    def _turns(self, steps: Sequence[Step]) -> list[Turn]:
        rules = [f"- {one_line(advice.text, REMARK_CHARACTERS)}" for advice in self.guidance.advice]
        # Shown as earlier turns, examples pass for this conversation, and the model takes their ids.
        ways = [f"- {way_of(case)}" for case in self.guidance.examples]
        opening = [*self.background, *map(_warning_of, self.guidance.failures), *[WAYS] * bool(ways), *ways]
        opening += [*[RULES_HEADING] * bool(rules), *rules, f"Request: {self.request}"]
        turns = [self._system_turn, Turn("user", "\n".join(opening))]
        for step in steps:
            outcome = f"Result: {step.result}{self._reminder(step)}" if step.succeeded else f"Error: {step.result}"
            turns += [Turn("assistant", _move(step)), Turn("user", outcome)]
        return turns

    def _changes(self, step: Step) -> bool:
        return any(tool.changes for tool in self.tools if tool.name == step.tool)

    def _reminder(self, step: Step) -> str:
        """A small model heeds most what it read last, so it is told again what it is there for."""
        request = one_line(self.request, 200)
        if self._changes(step):
            return f"\n\n{ENOUGH.format(request)}"
        rules = (one_line(advice.text, REMARK_CHARACTERS) for advice in self.guidance.advice)
        if row := row_named_in(self.request, step.result):  # or it would page on to the end
            return f"\n\n{FOUND.format(one_line(row, 200))} {GO_ON.format(request)}"
        return "\n\n" + "\n".join([*rules, GO_ON.format(request)])

    @cached_property
    def _system_turn(self) -> Turn:
        # In a fixed order, so that the model need not read the same tools again for the next request.
        listing = (self._line_of(tool) for tool in sorted(self.tools, key=lambda tool: tool.name))
        return Turn("system", "\n".join([INSTRUCTIONS, *listing, TO_END]))

    def _line_of(self, tool: Tool) -> str:
        about, fields = (
            without_orders(each, self.reader, [each])[0] for each in (summary_of(tool), signature(tool.schema))
        )
        return f"{tool.name} {fields}: {about.strip()}"


def with_those_used(nearest: Sequence[Tool], offered: Sequence[Tool], guidance: Guidance) -> list[Tool]:
    """Adds the tools that the examples call, since a request seldom hints at what has to be looked up first."""
    used = {step.tool for case in guidance.examples for step in steps_in(case.answer)}
    used -= {tool.name for tool in nearest}
    return [*nearest, *(tool for tool in offered if tool.name in used)]


def _move(step: Step) -> str:
    return json.dumps({"name": step.tool, "arguments": step.arguments}, ensure_ascii=False)


def _warning_of(case: Experience) -> str:
    steps = steps_in(case.attempt)
    wrong = [step for step in steps if not step.succeeded] or steps
    calls = ", ".join(step.call for step in wrong[-1:])
    return one_line(f"Earlier, for “{case.text}”, {calls} was wrong: “{case.feedback or 'no'}”", REMARK_CHARACTERS)

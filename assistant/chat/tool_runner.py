"""Carries out a tool request. The reply is the tools' own reports, so it cannot claim what was not done."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Event

from assistant.chat.events import Called, ChatEvent, Words
from assistant.chat.tool_loop import Plan, planned
from assistant.inference.punctuation import can_punctuate, may_lack_commas, with_commas
from assistant.inference.runtime import Runtime
from assistant.language.locale import ENGLISH
from assistant.language.voice import is_pronoun
from assistant.learning.guidance import Guidance
from assistant.learning.guide import Guide
from assistant.memory.privacy import chat_audience
from assistant.memory.store import Memory
from assistant.reading.reading import ToolRequest
from assistant.tools import lists
from assistant.tools.calls import Call, Outcome, Refusal
from assistant.tools.registry import TOOLS, arguments_of, call_of
from assistant.tools.undo import before
from models.errors import Cancelled, ModelError
from models.progress import Progress
from storage.records import Before, Record


class ToolRunner:
    """Runs the calls of one tool request, and keeps track of which were tried and which succeeded."""

    def __init__(
        self, request: ToolRequest, memory: Memory, guide: Guide | None, runtime: Runtime, may_change: bool, stop: Event
    ) -> None:
        self._request = request
        self._memory = memory
        self._guide = guide
        self._runtime = runtime
        self._may_change = may_change
        self._stop = stop
        self._reports: list[str] = []
        self.guidance = Guidance()
        self.calls: list[Call] = []
        self.done: list[Call] = []
        self.handled: list[Record] = []
        self.quoted = request.context.quoted
        self.refusal: str | None = None
        self.awaits: str | None = None  # what the last call asks of the user
        self.options: Sequence[Record] = ()
        self.undo: dict[str, Before] = {}

    @property
    def text(self) -> str:
        return "\n".join(self._reports)

    @property
    def succeeded(self) -> bool:
        return len(self.done) == len(self._request.steps)

    def run(self) -> Iterator[ChatEvent]:
        request = self._request
        if not self._may_change and any(TOOLS[step.tool].changes for step in request.steps):
            yield self._report(request.context.say("Nothing is stored from this conversation, so I did not do that."))
            return
        memory = self._memory
        audience = chat_audience(self._runtime.settings)
        withheld = audience.withheld_in(memory)
        faulted = self._guide.faulted(request.environment) if self._guide else set()
        if not audience.allowed([request.context.message], memory):
            faulted = set()  # planning anew would show the message to the model
        if not (plan := usual_plan(request, faulted)):
            yield Progress("Working out the steps")
            if self._guide:
                self.guidance = self._guide.for_task(request.text, request.environment)
            doubted = {line for attempt in faulted for line in (attempt or "").splitlines()}
            steps = [replace(step, call=None) if str(step.call) in doubted else step for step in request.steps]
            names = lists.list_names(request.context.memory, withheld)
            plan = planned(self._runtime.chat_model, request.text, steps, names, self.guidance, self._stop)
        with suppress(StopIteration, Cancelled):
            call = next(plan)
            while not self._stop.is_set():
                self.calls.append(call)
                yield Called(str(call))
                report, succeeded = self._attempt(call)
                yield self._report(report)
                # The model can pass a result on without reading it.
                is_private = any(record.id in withheld for record in (*self.handled, *self.quoted))
                call = plan.send(("not shown" if is_private else report, succeeded))
        untried = Counter(step.tool for step in request.steps) - Counter(call.tool for call in self.calls)
        if untried and not self._stop.is_set():
            say = request.context.say
            problem = (
                say("I could not work out how to do the rest.")
                if self.calls
                else say("I could not work out how to do that.")
            )
            yield self._report(f"{problem} {say('Try one thing at a time, in plain words.')}")

    def _attempt(self, call: Call) -> tuple[str, bool]:
        context = self._request.context
        self.awaits, self.options = None, ()
        try:
            outcome = self._carry_out(call)
        except Refusal as refusal:
            context.last, self.refusal = Outcome(""), str(refusal)
            self.awaits, self.options = refusal.awaits, refusal.options
            self.quoted += refusal.options
            return self.refusal, False
        context.last = outcome
        self.done.append(call)
        self.handled += [*outcome.read, *outcome.changed]
        return outcome.report, True

    def _carry_out(self, call: Call) -> Outcome:
        """Runs the tool, and saves what it changed. A read-only tool gets no transaction, since it may need a model."""
        tool, context = TOOLS[call.tool], self._request.context
        if not tool.changes:
            return tool.call(context, arguments_of(call))
        call = self._with_its_items_apart(call)
        with self._memory.transaction() as transaction:
            outcome = tool.call(context, arguments_of(call))
            if not all(context.memory.get(id_) for record in outcome.changed for id_ in record.sources):
                raise context.refusal("What that rests on is not stored.")
            self.undo = {record.id: before(record, context.memory) for record in outcome.changed} | self.undo
            transaction.save(outcome.changed)
        return outcome

    def _with_its_items_apart(self, call: Call) -> Call:
        """Has the model put the commas into "eggs milk brown bread", if it is at hand and may see the message."""
        context, settings, given = self._request.context, self._runtime.settings, arguments_of(call)
        is_run_on = call.tool == "add" and context.locale == ENGLISH and may_lack_commas(given["items"])
        if is_run_on and can_punctuate(settings.chat_profile) and lists.is_of_things(context, given["list"]):
            with suppress(ModelError):
                if chat_audience(settings).allowed([context.message], self._memory):
                    items = with_commas(given["items"], self._runtime.chat_model, self._stop)
                    return call_of("add", **given | {"items": items})
        return call

    def _report(self, text: str) -> Words:
        self._reports.append(text)
        return Words("\n" * (len(self._reports) > 1) + text)


def usual_plan(request: ToolRequest, faulted: Collection[str | None]) -> Plan | None:
    """Returns the plan that needs no model.

    Returns None if a step was not read by rule, or if the user found these very calls wrong.
    """
    calls = [step.call for step in request.steps if step.call]
    return _in_order(calls) if len(calls) == len(request.steps) and as_lines(calls) not in faulted else None


def as_lines(calls: Sequence[Call]) -> str:
    return "\n".join(map(str, calls))


def _in_order(calls: Sequence[Call]) -> Plan:
    """Yields the calls in turn, and stops before a pronoun that would refer to a failed call."""
    succeeded = True
    for call in calls:
        if not succeeded and any(map(is_pronoun, call.arguments)):
            return
        _, succeeded = yield call

"""Runs the calls that the model writes for a request, each with the user's consent."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event

from assistant.base.errors import ToolServerError
from assistant.base.text import one_line
from assistant.chat.consent import Consents
from assistant.chat.events import Called, ChatEvent, Consent, Notice, Question
from assistant.chat.server_prompt import NoValidCall, ServerPrompt
from assistant.language.cues import names
from assistant.language.lemmas import in_base_forms
from assistant.language.material import without_orders
from assistant.language.numbers import numbers
from assistant.language.terms import terms
from assistant.language.voice import FIRST_PERSON
from assistant.tools.calls import Refusal, ToolContext
from assistant.tools.interface import Tool
from assistant.tools.registry import TOOLS
from assistant.tools.servers.ids import guessed_ids
from assistant.tools.servers.nearest import in_words
from assistant.tools.servers.running import ServerTool
from assistant.tools.servers.steps import Step
from models.errors import Cancelled
from models.progress import Progress

MOST_STEPS, MOST_ERRORS, RESULT_CHARACTERS, ERROR_CHARACTERS = 6, 3, 2000, 300
LEAST_DEED = 0.6
UNASKED = "Your message may not have asked for this."
GUESSED = "The id in this call is in neither your message nor a result, so it may be a guess."
PASSED_ON = "This may pass on what another server returned."


@dataclass
class ServerRunner:
    prompt: ServerPrompt
    context: ToolContext
    question: Question
    consents: Consents
    stop: Event
    last_calls: Sequence[Step] = ()  # of the turn before, whose reply the model sees
    steps: list[Step] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)  # also those whose result never came
    declined: Step | None = None
    is_finished: bool = False  # whether the model ended by itself
    text: str = ""

    def run(self, first: Step) -> Iterator[ChatEvent]:
        """Leaves the reply in `text`."""
        with suppress(Cancelled):
            try:
                self.text = yield from self._work(first)
            except ToolServerError as error:
                self.text = str(error)
            except NoValidCall:
                self.text = self._unfinished()

    def _work(self, step: Step | None) -> Generator[ChatEvent, None, str]:
        say = self.context.say
        while step and not self._repeats(step):
            if len(self.steps) == MOST_STEPS or sum(not each.succeeded for each in self.steps) == MOST_ERRORS:
                return self._unfinished()
            if (consent := (yield from self._consent(step))) is None:
                if self.question.can_consent:
                    return say("I did not run {}, since no answer came in time.", step.call)
                return say("I did not run {}, since that needs your consent. Ask in the app.", step.call)
            if consent == "no":
                self.declined = step
                return say("I did not run {}.", step.call)
            yield from self._call(step)
            yield Progress("Reading the result")
            step = self.prompt.next_call(self.steps, self.stop)
        self.is_finished = True
        if self._has_read_past_the_end():
            self.steps.pop()
        reply = self.prompt.reply(self.steps, self.stop) if self.steps[-1].succeeded else ""
        return reply if self._is_borne_out(reply) else self._report()

    def _has_read_past_the_end(self) -> bool:
        """Whether the last call failed only because the model asked for one more page."""
        *_, before, last = None, *self.steps
        is_a_next_page = before and last and before.succeeded and not last.succeeded and before.tool == last.tool
        return bool(is_a_next_page) and not self._tool(self.steps[-1]).changes

    def _repeats(self, step: Step) -> bool:
        """A call that failed may be tried again, once another has worked."""
        places = [place for place, each in enumerate(self.steps) if each.is_the_call_of(step)]
        since = self.steps[places[-1] :] if places else []
        return bool(since) and (since[0].succeeded or not any(each.succeeded for each in since))

    def _unfinished(self) -> str:
        stopped = self.context.say("I stopped after {} calls, and may not have finished.", len(self.steps))
        return f"{stopped} {self._report()}"

    def _consent(self, step: Step) -> Generator[ChatEvent, None, Consent | None]:
        """Returns None if the call needs the user's yes, and none can be had."""
        if not isinstance(tool := self._tool(step), ServerTool):
            return "once"
        is_allowed = (now := tool.running.as_it_is_now(tool)) and now.is_allowed
        warning = self._guess_in(step) or (self._doubt_about(tool) if is_allowed else "")
        if is_allowed and not warning:
            return "once"
        if not self.question.can_consent:
            return None
        consent = yield from self.consents.ask(step.call, warning, self.stop)
        if consent == "always" and self.question.save:
            tool.running.allow_always(tool)
        return consent

    def _guess_in(self, step: Step) -> str:
        """A small model makes an id up rather than look it up, and would change something that was not meant."""
        known = " ".join([self.prompt.request, *self.prompt.background, *(each.result for each in self.steps)])
        return GUESSED if self._tool(step).changes and guessed_ids(step, known) else ""

    def _doubt_about(self, tool: ServerTool) -> str:
        """A description or a result may have caused the call, so "always" covers one change: that which was asked."""
        servers = {step.tool.partition(".")[0] for step in (*self.last_calls, *self.steps) if step.tool not in TOOLS}
        if servers - {tool.server.name}:
            return PASSED_ON
        if tool.changes and any(self._tool(step).changes for step in self.steps):
            return UNASKED
        is_asked = not tool.changes or self.prompt.asks_for(self.context.message.own_words, tool.name, self.stop)
        return "" if is_asked else UNASKED

    def _call(self, step: Step) -> Iterator[ChatEvent]:
        self.calls.append(step.call)
        yield Called(step.call)
        try:
            result, succeeded = self._tool(step).call(self.context, step.arguments).report, True
        except Refusal as refusal:
            result, succeeded = one_line(str(refusal), ERROR_CHARACTERS), False
        except ToolServerError as error:
            self.steps.append(step._replace(result=str(error), succeeded=False))
            raise
        shown, omitted = result[:RESULT_CHARACTERS], len(result) - RESULT_CHARACTERS
        shown, orders = without_orders(shown, self.prompt.reader, [shown])
        self.steps.append(step._replace(result=shown.strip() + "…" * (omitted > 0), succeeded=succeeded))
        if omitted > 0:
            yield Notice(f"The model read the start of that result. {omitted:,} more characters were left out.")
        if orders:
            yield Notice(
                f"The model was not shown what looks like an order in that result: “{one_line(orders[0], 80)}”"
            )

    def _is_borne_out(self, reply: str) -> bool:
        """Whether a reply adds no name or number to what the model was given, and claims no deed that was not done."""
        given = [self.prompt.request, *self.prompt.background, *(f"{step.call} {step.result}" for step in self.steps)]
        known = " ".join(given)
        if not reply or reply.startswith("{") or numbers(reply) - numbers(known) - self._counts():
            return False
        if any(not set(terms(name)) <= set(terms(known)) for name in names(reply)):
            return False
        has_changed = any(step.succeeded and self._tool(step).changes for step in self.steps)
        return has_changed or not self._claims_a_deed(reply)

    def _claims_a_deed(self, reply: str) -> bool:
        """Takes two of three signs. The head knows only Dormouse's own deeds, and takes "it is due" for one."""
        verbs = (in_words(tool.name.partition(".")[2]).split()[:1] for tool in self.prompt.tools if tool.changes)
        deeds = set(terms(" ".join(verb for each in verbs for verb in each)))
        is_flagged = self.prompt.reader.reply_kinds(reply)["deed"] >= LEAST_DEED
        names_a_deed = not deeds.isdisjoint(terms(in_base_forms(reply)))
        return is_flagged + names_a_deed + bool(FIRST_PERSON.search(reply)) > 1

    def _counts(self) -> set[str]:
        """Returns the numbers that a reply may use to count or number the lines of a result."""
        return {str(count) for count in range(1, len(self.steps[-1].result.splitlines()) + 1)}

    def _report(self) -> str:
        last = self.steps[-1]
        if last.succeeded:
            return last.result or self.context.say("Done.")
        return self.context.say("That failed: {}", last.result)

    def _tool(self, step: Step) -> Tool:
        return next(tool for tool in self.prompt.tools if tool.name == step.tool)

"""Answers a stored case again, as if it were new. No tool call is carried out."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from assistant.chat.prompt import BRIEF, INSTRUCTIONS
from assistant.chat.server_prompt import NoValidCall, ServerPrompt, with_those_used
from assistant.chat.tool_loop import planned
from assistant.chat.tool_runner import as_lines
from assistant.learning.cases import has_an_exact_answer, is_answered_by, is_checkable, plain
from assistant.learning.environment import Environment
from assistant.learning.guidance import WORKING_TOKENS, Guidance, concluding
from assistant.learning.guide import Guide
from assistant.memory.privacy import chat_audience
from assistant.sleep.task import SleepContext
from assistant.tools.calls import Call, PlannedCall
from assistant.tools.registry import is_for_a_server, is_for_tools
from assistant.tools.servers.controls import ToolControls
from assistant.tools.servers.nearest import ToolFinder
from assistant.tools.servers.running import RunningServers
from assistant.tools.servers.steps import Step, lines_of, steps_in
from models.chat_model import collected
from models.lanes import Lane, Priority
from models.turns import Turn
from storage.records import Advice, Experience, Template, of_kind

LANE = Lane("replay", Priority.BACKGROUND)
# A reply that runs this far past the right answer is wrong already.
SPARE_TOKENS = 4
MOST_REHEARSED = 2000


class Replay:
    """Replays cases, always with the chat model, since that is the model which the advice has to serve."""

    def __init__(self, context: SleepContext) -> None:
        self._context = context
        audience = chat_audience(context.settings)
        self._guide = Guide(context.memory, context.runtime, context.settings.learning, audience)
        self._finder = ToolFinder(context.runtime.embedder)

    def environment(self, name: str) -> Environment | None:
        return self._guide.environments().get(name)

    def cases_of(self, advice: Advice) -> list[Experience]:
        return list(
            filter(is_checkable, of_kind(filter(None, map(self._context.memory.get, advice.sources)), Experience))
        )

    def guidance(self, case: Experience, without: Collection[Advice] = (), trying: Template | None = None) -> Guidance:
        """Returns the guidance that `case` would get if it were new, less the advice in `without`."""
        if not (environment := self.environment(case.environment)):
            return Guidance()
        vector = self._context.memory.vector_of(case)
        return self._guide.within(environment.without(case), case.text, vector, without, trying)

    def exactly(self, template: Template) -> Iterator[tuple[Experience, str | None]]:
        """Yields each case, newest first, with the answer that the template's code works out from the other cases.

        A pattern skips the cases from before its convention.
        """
        if not (environment := self.environment(template.environment)):
            return
        if template.method == "pattern":
            environment = environment.only(environment.pattern.cases if environment.pattern else ())
        for case in filter(has_an_exact_answer, reversed(environment.cases)):
            yield (
                case,
                environment.without(case).solve(template.method, case.text, self._context.memory.vector_of(case)),
            )

    def solves(self, case: Experience, guidance: Guidance) -> bool:
        return is_answered_by(case, self.answer(case, guidance))

    def is_verified(self, advice: Advice, cases: Iterable[Experience], instead_of: Collection[Advice] = ()) -> bool:
        """Whether the model, with `advice`, solves every one of `cases`."""
        return all(self.solves(case, advised(self.guidance(case, instead_of), advice)) for case in cases)

    def answer(self, case: Experience, guidance: Guidance) -> str:
        if guidance.answer:
            return guidance.answer
        rehearsed = self._context.runtime.rehearsed
        key = hash((case.text, case.answer, tuple(guidance.turns()), guidance.closing()))
        if (answer := rehearsed.get(key)) is None:
            answer = (self._calls if is_for_tools(case.environment) else self._reply)(case, guidance)
            if len(rehearsed) >= MOST_REHEARSED:
                rehearsed.clear()
            rehearsed[key] = answer
        return answer

    def worked_out(self, case: Experience, guidance: Guidance) -> tuple[str, str]:
        """Returns the model's reasoning, if that came to an end, and then its answer."""
        turns = _turns(case, guidance)
        working, is_whole = self._written(case, guidance, turns, WORKING_TOKENS)
        return working * is_whole, self._answer_to(case, guidance, [*turns, *concluding(working)])

    def _reply(self, case: Experience, guidance: Guidance) -> str:
        if guidance.reasons:
            return self.worked_out(case, guidance)[1]
        return self._answer_to(case, guidance, _turns(case, guidance))

    def _answer_to(self, case: Experience, guidance: Guidance, turns: list[Turn]) -> str:
        length = self._context.chat_model_for([case]).count(case.answer or "")
        return self._written(case, guidance, turns, length + (SPARE_TOKENS if has_an_exact_answer(case) else length))[0]

    def _written(self, case: Experience, guidance: Guidance, turns: list[Turn], limit: int) -> tuple[str, bool]:
        model = self._context.chat_model_for([case, *guidance.records])
        if model.prompt_length(turns) + limit > model.profile.background_tokens:
            return "", False
        return collected(model.stream(turns, LANE, limit, stop=self._context.stop))

    def _steps(self, case: Experience, guidance: Guidance) -> str:
        """Gives the model the results that were recorded, for as long as it makes the calls that were recorded."""
        context, made = self._context, list[Step]()
        offered = RunningServers(ToolControls(context.memory), context.stop).tools()
        if not (own := [tool for tool in offered if tool.environment == case.environment]):
            return ""
        tools = with_those_used(self._finder.nearest(case.text, own).tools, own, guidance)
        model = context.chat_model_for([case, *guidance.records])
        prompt = ServerPrompt(model, context.runtime.reader, LANE, tools, case.text, guidance)
        waiting, reads = steps_in(case.answer), {tool.name for tool in tools if not tool.changes}
        try:
            while (step := prompt.next_call(made, context.stop)) and waiting and _stands_for(step, waiting[0], reads):
                if made and made[-1].tool == step.tool and step.arguments.keys() < waiting[0].arguments.keys():
                    break  # without its page, that is the same call again
                made.append(waiting.pop(0))
        except NoValidCall:
            return ""
        is_harmless = step and not waiting and step.tool in reads  # as one more page is
        return lines_of([*made, *filter(None, [step] * (not is_harmless))])

    def _calls(self, case: Experience, guidance: Guidance) -> str:
        if is_for_a_server(case.environment):
            return self._steps(case, guidance)
        right = filter(None, map(Call.parse, (case.answer or "").splitlines()))
        steps = [PlannedCall(call.tool, None, case.text) for call in right]
        model = self._context.chat_model_for([case, *guidance.records])
        plan = planned(model, case.text, steps, [], guidance, self._context.stop)
        made = []
        with suppress(StopIteration):
            made.append(next(plan))
            while True:
                made.append(plan.send(("ok", True)))
        return as_lines(made)


def _stands_for(step: Step, recorded: Step, reads: Collection[str]) -> bool:
    """A look-up may be in another case, and may leave an argument to its default."""
    if step.tool != recorded.tool or step.tool not in reads:
        return step.is_the_call_of(recorded)
    return all(plain(str(value)) == plain(str(recorded.arguments.get(name))) for name, value in step.arguments.items())


def _turns(case: Experience, guidance: Guidance) -> list[Turn]:
    is_brief = has_an_exact_answer(case) and not (guidance.examples or guidance.reasons)
    task = case.text + guidance.closing() + f"\n\n{BRIEF}" * is_brief
    return [Turn("system", INSTRUCTIONS), *guidance.turns(), Turn("user", task)]


def by_the_model(guidance: Guidance) -> Guidance:
    """Returns the guidance without its template and ready answer, so that the model has to answer."""
    return replace(guidance, template=None, answer=None)


def advised(guidance: Guidance, advice: Advice) -> Guidance:
    """Returns the guidance with `advice` added, for the model to answer."""
    return replace(by_the_model(guidance), advice=[*guidance.advice, advice])

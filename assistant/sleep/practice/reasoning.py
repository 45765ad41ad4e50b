"""Where answering at once keeps failing, has the model work cases out, and makes a template of how it succeeded."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.inference.prompt import Prompt
from assistant.learning.cases import by_environment, has_an_exact_answer, is_of_tasks, plain
from assistant.learning.guidance import Guidance
from assistant.learning.standing import is_exact, is_in_use, is_settled
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.sleep.practice.replay import Replay
from assistant.sleep.practice.rules import GRAMMAR, rule_from, shown
from assistant.sleep.task import SleepContext, Task
from assistant.tools.registry import is_for_tools
from storage.records import Experience, Record, Template, digest

STEP = "reasoning"
LEAST_FAILURES, SHARE_OF_FAILURES, WORKED_OUT, LEAST_WORKED, SHOWN_CASES = 4, 0.4, 8, 2, 3

PROMPT = Prompt(
    STEP,
    "These tasks were worked out rightly. Write one sentence on how to work out any other of their kind.",
    [
        (
            "Task: Who sits by the window if Ada is left of Ben?\nWorking: The seats are aisle, middle, window. Ada is "
            "left of Ben, so...\nTask: Which lamp is lit if only one sign is true?\nWorking: Suppose the first is...",
            "When given a puzzle with clues, list the possibilities and strike out those that break a clue.",
        )
    ],
    GRAMMAR,
)


def pending(context: SleepContext) -> list[Task]:
    if "templates" not in context.settings.learning.use:
        return []
    memory, model = context.memory, context.runtime.model_name
    by_code = {each.environment for each in memory.all(Template) if is_exact(each) and is_in_use(each, model)}
    practised = (case for case in memory.all(Experience) if case.outcome and has_an_exact_answer(case))
    tasks = []
    for name, cases in by_environment(practised).items():
        if name in by_code or is_for_tools(name) or not is_of_tasks(name) or not _needs_thought(cases):
            continue
        waiting = [case for case in cases[-WORKED_OUT:] if case.working is None]
        tasks += [Task(f"work out {case.id}", [case], partial(_work_out, context, case)) for case in waiting]
        worked = [case for case in cases if case.working]
        state = str(len(worked).bit_length())  # it is written again each time the worked cases double
        if not waiting and len(worked) >= LEAST_WORKED and state_of(memory, STEP, name) != state:
            tasks.append(Task(f"{STEP} {digest([name, state])}", worked, partial(_describe, context, worked, state)))
    return tasks


def _needs_thought(cases: Sequence[Experience]) -> bool:
    failures = sum(case.outcome == "failure" for case in cases)
    return failures >= max(LEAST_FAILURES, SHARE_OF_FAILURES * len(cases))


def _work_out(context: SleepContext, case: Experience) -> None:
    """The model is not told the answer, so that it cannot argue its way there."""
    working, answer = Replay(context).worked_out(case, Guidance(reasons=True))
    context.commit([replace(case, working=working * _is_the_answer(case, answer))], [case])


def _describe(context: SleepContext, worked: Sequence[Experience], state: str) -> None:
    cases, name = worked[-SHOWN_CASES:], worked[0].environment
    records: list[Record] = [checkpoint(STEP, name, cases, state)]
    old = context.memory.get(template_id := digest([STEP, name, "template"]))
    account = "\n".join(f"Task: {shown(case.text)}\nWorking: {shown(case.working)}" for case in cases)
    if not is_settled(old, context.runtime.model_name) and (rule := rule_from(PROMPT, account, cases, context)):
        sources = tuple(case.id for case in cases)
        new = Template(id=template_id, text=rule, at=now(), sources=sources, environment=name, method="reasoning")
        if not context.memory.is_banned(new):
            records += [new, context.change("learnt", "Reasoning solves its cases.", new.id)]
    context.commit(records, [*cases, *filter(None, [old])])


def _is_the_answer(case: Experience, answer: str) -> bool:
    """With no example of the form, the model may add to the answer, as in "B) 12" for "B"."""
    return bool(
        re.match(rf"{re.escape(plain(case.answer or ''))}(?![.,]?\w)", plain(answer.rpartition(": ")[2].strip("*")))
    )

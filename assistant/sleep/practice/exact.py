"""Notices when an environment's answers can be worked out by code, and keeps a template that says how."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.text import one_line
from assistant.learning.cases import by_environment, has_an_exact_answer, plain
from assistant.learning.environment import Environment
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.sleep.task import SleepContext, Task
from assistant.tools.registry import is_for_tools
from storage.records import Experience, Record, Template, digest

STEP = "exact templates"
LEAST_CASES, SHOWN_CASES = 3, 3


def pending(context: SleepContext) -> list[Task]:
    tasks = []
    for name, cases in by_environment(filter(has_an_exact_answer, context.memory.all(Experience))).items():
        state = digest(f"{case.id} {case.answer}" for case in cases)
        if len(cases) >= LEAST_CASES and not is_for_tools(name) and state_of(context.memory, STEP, name) != state:
            tasks.append(Task(f"{STEP} {state}", cases, partial(_look_for_one, context, name, cases, state)))
    return tasks


def _look_for_one(context: SleepContext, name: str, cases: Sequence[Experience], state: str) -> None:
    memory, template_id = context.memory, digest([STEP, name, "template"])
    new, old = _described(Environment(name, cases, memory, context.runtime.embedder)), memory.get(template_id)
    records: list[Record] = [checkpoint(STEP, name, cases[-1:], state)]
    if not new or memory.is_banned(new):
        is_obsolete = isinstance(old, Template) and not old.switched_off
        context.commit(records, cases, {template_id: None} if is_obsolete else None)
    elif isinstance(old, Template):
        trial = old.trial if old.method == new.method else None
        revised = replace(old, text=new.text, sources=new.sources, method=new.method, trial=trial)
        context.commit([*records, revised], [*cases, old])
    else:
        change = context.change("learnt", "Its cases follow it.", template_id)
        context.commit([*records, replace(new, id=template_id), change], cases)


def _described(environment: Environment) -> Template | None:
    """Returns a template for the environment's choice or pattern, or None if it has neither."""
    new = partial(Template, at=now(), environment=environment.name)
    if choice := environment.choice:
        one_of_each = {plain(case.answer or ""): case.id for case in environment.cases}
        text = f"Answer with the label of the most similar cases: {', '.join(sorted(choice.labels))}"
        return new(text=one_line(text), sources=tuple(one_of_each.values()), method="choice")
    if pattern := environment.pattern:
        sources = tuple(case.id for case in pattern.cases[:SHOWN_CASES])
        return new(text=f"Answer in the form {pattern}", sources=sources, method="pattern")
    return None

"""Suspects a changed convention where the newest cases fail with the nearest examples. A trial then decides."""

from functools import partial

from assistant.base.clock import now
from assistant.learning.cases import by_environment, has_an_exact_answer, is_of_tasks
from assistant.learning.conventions import has_a_convention
from assistant.learning.standing import is_settled
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.sleep.task import SleepContext, Task
from storage.records import Experience, Record, Template, digest

STEP = "latest examples"
TEXT = "Follow the latest cases, since older ones differ."
NEWEST, LEAST_CASES = 6, 6


def pending(context: SleepContext) -> list[Task]:
    memory, tasks = context.memory, []
    known = memory.all(Experience) if "templates" in context.settings.learning.use else []
    for name, cases in by_environment(filter(has_an_exact_answer, known)).items():
        failed = [case for case in cases[-NEWEST:] if case.outcome == "failure"]
        if not failed or len(cases) < LEAST_CASES or state_of(memory, STEP, name) == failed[-1].id:
            continue
        if is_of_tasks(name) and has_a_convention(cases):
            tasks.append(Task(f"{STEP} {failed[-1].id}", failed, partial(_suggest, context, failed[-1])))
    return tasks


def _suggest(context: SleepContext, case: Experience) -> None:
    id_ = digest([STEP, case.environment, "template"])
    new = Template(id=id_, text=TEXT, at=now(), sources=(case.id,), environment=case.environment, method="latest")
    records: list[Record] = [checkpoint(STEP, case.environment, [case], case.id)]
    old = context.memory.get(id_)
    if not (is_settled(old, context.runtime.model_name) or context.memory.is_banned(new)):
        records.append(new)
    context.commit(records, [case, *filter(None, [old])])

"""Tries each taught task with the other cases as examples, and records the outcome."""

from collections.abc import Callable, Collection
from functools import partial

from msgspec.structs import replace

from assistant.learning.cases import by_environment, is_answered_by, is_checkable
from assistant.sleep.practice.replay import Replay
from assistant.sleep.task import SleepContext, Task
from assistant.tools.registry import is_for_a_server
from storage.records import Experience

# How many of each environment's newest cases are practised, and drawn on for advice. Older cases are only examples.
PRACTISED, DRAWN_ON = 24, 3


def pending(context: SleepContext) -> list[Task]:
    environments = by_environment(filter(is_checkable, context.memory.all(Experience))).values()
    waiting = [case for cases in environments for case in cases[-PRACTISED:] if case.outcome is None]
    return [Task(f"practise {case.id}", [case], partial(_practise, context, case)) for case in waiting]


def tasks_for_outcomes(
    context: SleepContext,
    outcome: str,
    work: Callable[[SleepContext, Experience], None],
    environments: Collection[str] | None = None,
) -> list[Task]:
    """Returns a task for each of the latest cases with this outcome. `work` must commit the case as digested."""
    alike = (case for case in context.memory.all(Experience) if case.outcome == outcome and is_checkable(case))
    # For a server, words about one case add nothing to its calls, which the model is shown anyway.
    alike = (case for case in alike if not is_for_a_server(case.environment))
    alike = (case for case in alike if environments is None or case.environment in environments)
    waiting = [case for cases in by_environment(alike).values() for case in cases[-DRAWN_ON:] if not case.digested]
    return [Task(f"{outcome} {case.id} {case.at}", [case], partial(work, context, case)) for case in waiting]


def _practise(context: SleepContext, case: Experience) -> None:
    replay = Replay(context)
    attempt = replay.answer(case, replay.guidance(case))
    context.commit(
        [replace(case, attempt=attempt, outcome="success" if is_answered_by(case, attempt) else "failure")], [case]
    )

"""Has sleep's own model plan again the questions that chat could not answer in full."""

from functools import partial

from msgspec.structs import replace

from assistant.answers.briefer import Briefer
from assistant.learning.cases import PLANS
from assistant.memory.privacy import Audience
from assistant.reasoning.clues import ClueFinder
from assistant.reasoning.experience import plan_in
from assistant.reasoning.planner import plan_for
from assistant.reasoning.supervisor import parts_of
from assistant.sleep.task import SleepContext, Task
from models.lanes import Priority
from storage.records import Experience, Message


def pending(context: SleepContext) -> list[Task]:
    if context.settings.sleep.model in (None, context.settings.model):  # it would write the same plan
        return []
    failed = (case for case in context.memory.all(Experience) if case.outcome == "failure" and not case.digested)
    return [
        Task(f"plan {case.id}", [case], partial(_plan_again, context, case))
        for case in failed
        if case.environment == PLANS
    ]


def _plan_again(context: SleepContext, case: Experience) -> None:
    """Keeps the new plan as a good one if each of its parts has evidence."""
    old, asked = plan_in(case), context.memory.get(case.sources[0])
    plan = plan_for(case.text, old.operation, context.model_for([case]), context.stop, priority=Priority.BACKGROUND)
    outcome = replace(case, digested=True)
    if isinstance(asked, Message) and plan.parts not in (old.parts, (case.text,)):
        clues = ClueFinder(Briefer(context.memory, context.runtime, Audience.USER), context.runtime, asked, [])
        if all(any(map(part.is_met_by, clues.find(part.query))) for part in parts_of(plan, clues)):
            outcome = replace(outcome, attempt=str(plan), judge="tool", outcome="success")
    context.commit([outcome], [case])

"""Trains an adapter as a step of deep sleep, if the user has asked for nightly training."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from assistant.base import paths
from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.sleep.task import SleepContext, Task
from assistant.training.course import CHECKPOINT, Course
from models.errors import ModelError
from models.progress import Progress
from models.store import ModelStore

BETWEEN_NIGHTS = timedelta(hours=20)


def pending(context: SleepContext) -> list[Task]:
    minutes, model = context.settings.training.nightly_minutes, context.settings.model
    if not (minutes and ModelStore(paths.models_folder()).has_checkpoint(model)):
        return []
    if not is_due(context, course := Course(context)):
        return []
    return [Task(f"train {now():%F}", course.taught[-1:], partial(_train, context, course, minutes))]


def is_due(context: SleepContext, course: Course) -> bool:
    if not (course.is_possible and (last := course.last())):
        return course.is_possible
    with context.memory.vault() as vault:
        was_cut_short = CHECKPOINT in vault.blobs
    return now() - last.at > BETWEEN_NIGHTS and (was_cut_short or course.has_grown_since(last.examples))


def _train(context: SleepContext, course: Course, minutes: float) -> Iterator[Progress]:
    with context.trainings.task(context.stop):
        try:
            yield from (event for event in course.run(minutes) if isinstance(event, Progress))
        except (InputError, ModelError) as error:
            course.conclude(f"Nothing was trained. {error}", examples=0)

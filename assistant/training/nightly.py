"""Training as a step of deep sleep, for those who asked for it."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from assistant.base import paths
from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.sleep.task import Task, Workbench
from assistant.training.course import CHECKPOINT, Course
from models.errors import ModelError
from models.progress import Progress
from models.store import ModelStore

BETWEEN_NIGHTS = timedelta(hours=20)


def pending(bench: Workbench) -> list[Task]:
    minutes, model = bench.settings.training.nightly_minutes, bench.settings.model
    if not (minutes and ModelStore(paths.models_folder()).has_checkpoint(model)):
        return []
    if not is_due(bench, course := Course(bench)):
        return []
    return [Task(f"train {now():%F}", course.taught[-1:], partial(_train, bench, course, minutes))]


def is_due(bench: Workbench, course: Course) -> bool:
    if not (course.is_possible and (last := course.last())):
        return course.is_possible
    with bench.memory.vault() as vault:
        was_cut_short = CHECKPOINT in vault.blobs
    return now() - last.at > BETWEEN_NIGHTS and (was_cut_short or course.has_grown_since(last.examples))


def _train(bench: Workbench, course: Course, minutes: float) -> Iterator[Progress]:
    with bench.trainings.one(bench.stop):
        try:
            yield from (event for event in course.run(minutes) if isinstance(event, Progress))
        except (InputError, ModelError) as error:
            course.conclude(f"Nothing was trained. {error}", examples=0)

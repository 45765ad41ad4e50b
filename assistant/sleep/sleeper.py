"""Runs the steps of sleep, one small task after another, until all are done or the sleep is woken."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from statistics import fmean
from threading import Event, Lock
from typing import NamedTuple

from msgspec import Struct

from assistant.base.clock import now, spell_duration
from assistant.base.crashes import note_crash
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.privacy import chat_audience
from assistant.sleep.task import SleepContext, Step, Task, Withheld
from models.encoders import interruptible
from models.errors import Cancelled, ModelUnavailable
from models.progress import Progress
from storage.errors import VaultError
from storage.records import Change, Summary, of_kind

# After so many tasks of one step, the more urgent steps get their turn again.
ROUND = 25
ATTEMPTS = 3
WAIT_SECONDS = 0.5
DEEP = "deep sleep"
# The tasks that wait for a model that may see private memories, each with the ids of what it would show.
WithheldTasks = dict[str, frozenset[str]]


class SleepReport(Struct, frozen=True, tag="slept"):
    changes: dict[str, int]  # by action
    summaries: int
    pending: int
    seconds: float
    seconds_by_step: dict[str, float]
    withheld: int = 0  # tasks on private records, which wait for a model on this machine


class Backlog(NamedTuple):
    tasks: int
    seconds: float  # on two cores, roughly


class Sleeper:
    def __init__(self, new_context: Callable[[Event], SleepContext], steps: Sequence[Step]) -> None:
        self._steps = steps
        self._new_context = new_context
        self._idle_context = new_context(Event())
        self._one_at_a_time = Lock()
        self._counted: tuple[object, Backlog] = (None, Backlog(0, 0))
        self._withheld: WithheldTasks = {}
        self.progress: Progress | None = None

    def pending(self, deep: bool) -> Backlog:
        """Counts the waiting tasks and estimates their time. The count is cached until memory or the date changes."""
        occasion = (
            self._idle_context.memory.revision,
            self._idle_context.settings.model,
            len(self._withheld),
            deep,
            now().date(),
        )
        if self._counted[0] != occasion:
            waiting = _backlog(self._idle_context, _within_reach(self._steps, deep), self._withheld)
            seconds = sum(step.seconds * len(tasks) for step, tasks in waiting.items())
            self._counted = occasion, Backlog(sum(map(len, waiting.values())), seconds)
        return self._counted[1]

    def last_deep_sleep(self) -> str | None:
        """Returns the ISO time at which the last deep sleep was completed."""
        return state_of(self._idle_context.memory, DEEP, "")

    @contextmanager
    def alone(self, stop: Event) -> Iterator[None]:
        """Waits for any other sleep to end, and keeps others out until the block ends."""
        while not self._one_at_a_time.acquire(timeout=WAIT_SECONDS):
            if stop.is_set():
                raise Cancelled
        try:
            yield
        finally:
            self._one_at_a_time.release()

    def sleep(self, stop: Event, deep: bool, steps: Sequence[Step] | None = None) -> Iterator[Progress | SleepReport]:
        """Works off the pending tasks, yielding progress and then a report.

        Setting `stop` drops the task in hand. Earlier tasks stay committed.
        """
        context = self._new_context(stop)
        timings: defaultdict[Step, list[float]] = defaultdict(list)
        due, started = _within_reach(steps or self._steps, deep), time.monotonic()
        with suppress(Cancelled), self.alone(stop):
            try:
                for progress in _work_off(context, due, timings, self._withheld):
                    self.progress = progress
                    yield progress
                if deep and any(step.deep for step in timings):
                    context.commit([checkpoint(DEEP, "", [], now().isoformat())], [])
            finally:
                self.progress = None
                context.runtime.release_sleep_model()
        yield SleepReport(
            changes=dict(Counter(one.action for one in of_kind(context.committed, Change) for _ in range(one.count))),
            summaries=len(of_kind(context.committed, Summary)),
            pending=self.pending(deep).tasks,
            seconds=round(time.monotonic() - started, 1),
            seconds_by_step={step.label: round(sum(seconds), 1) for step, seconds in timings.items()},
            withheld=len(_still_withheld(context, self._withheld)),
        )


def _within_reach(steps: Sequence[Step], deep: bool) -> list[Step]:
    return [step for step in steps if deep or not step.deep]


def _work_off(
    context: SleepContext, steps: Sequence[Step], timings: defaultdict[Step, list[float]], withheld: WithheldTasks
) -> Iterator[Progress]:
    failures: Counter[str] = Counter()
    while backlog := _backlog(context, steps, withheld):
        step, tasks = next(iter(backlog.items()))
        left = {step: len(tasks) for step, tasks in backlog.items()}
        for task in tasks[:ROUND]:
            if context.stop.is_set():
                raise Cancelled
            yield _progress(step, left, timings)
            started = time.monotonic()
            context.runtime.reread_consent()
            try:
                yield from _attempt(context, step, task, failures)
            except Withheld as refusal:
                withheld[task.key] = refusal.ids
            timings[step].append(time.monotonic() - started)
            left[step] -= 1


def _backlog(context: SleepContext, steps: Sequence[Step], withheld: WithheldTasks) -> dict[Step, list[Task]]:
    set_aside = {change.task for change in context.memory.all(Change) if change.task and not change.undone}
    set_aside |= _still_withheld(context, withheld)
    found = {step: step.pending(context) for step in steps}
    waiting = {step: [task for task in tasks if task.key not in set_aside] for step, tasks in found.items()}
    return {step: tasks for step, tasks in waiting.items() if tasks}


def _still_withheld(context: SleepContext, withheld: WithheldTasks) -> set[str]:
    private = chat_audience(context.settings).withheld_in(context.memory) if withheld else frozenset()
    return {key for key, ids in withheld.copy().items() if not private.isdisjoint(ids)}


def _attempt(context: SleepContext, step: Step, task: Task, failures: Counter[str]) -> Iterator[Progress]:
    """Runs a task once, and sets it aside when it has made no progress in `ATTEMPTS` tries."""
    revision, cause = context.memory.revision, "no progress"
    try:
        with interruptible(context.stop):
            rest = task.run()
        yield from rest or ()
    except Cancelled:
        if context.stop.wait(WAIT_SECONDS):
            raise
        return  # the task gave way to another front end's reply, and stays pending
    except (ModelUnavailable, VaultError, Withheld):
        raise  # another try would fail alike
    except Exception as error:  # noqa: BLE001 (reported in the journal, where only its type is safe to keep)
        cause = note_crash(error).error
    if context.memory.revision == revision:
        failures[task.key] += 1
        if failures[task.key] >= ATTEMPTS:
            why = f"{step.label.capitalize()} failed {ATTEMPTS} times ({cause})."
            context.commit([context.change("set aside", why, task.about[0].id, task=task.key)], task.about[:1])


def _progress(step: Step, left: dict[Step, int], timings: defaultdict[Step, list[float]]) -> Progress:
    done = sum(map(len, timings.values()))
    # A step's first task also loads its models, so it says little about the rest.
    seconds = sum(count * fmean(timings.get(each, [])[1:] or [each.seconds]) for each, count in left.items())
    return Progress("Sleeping", done, done + sum(left.values()), detail=f"{step.label}, {spell_duration(seconds)} left")

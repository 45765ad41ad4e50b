"""Implements `Assistant.training`: training on request, and the user's say over its results."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Event

from assistant.app.sleep_steps import EXAMPLES, INDEXING, RANKING
from assistant.base import paths
from assistant.base.clock import now, spell_duration
from assistant.base.errors import InputError
from assistant.chat.events import Notice
from assistant.recall.query import QUERY_CHARACTERS
from assistant.sleep.sleeper import Sleeper
from assistant.sleep.task import SleepContext, Step
from assistant.training import examples
from assistant.training.adapters import Adapter, AdapterStore
from assistant.training.course import Course, TrainReport, require_memory_for
from assistant.training.split import first_recallable
from models.errors import Cancelled
from models.lora import trainer
from models.progress import Progress
from models.store import ModelStore
from storage.records import TYPED, Example, digest

SOURCES_FOR_A_MINUTE, MOST_SOURCES = 30, 3000
# For each 1,000 MB of the published weights, on two cores.
SECONDS_FOR_A_SOURCE, SECONDS_FOR_THE_PRIMER, SECONDS_FOR_THE_GATE = 1.2, 250, 500
TOO_FEW = (
    "There is too little to learn from yet, so nothing was trained. It takes a few hundred messages about your life."
)
INTERRUPTED = "The training gave way to you. Run it again, and it goes on from its last checkpoint."


class TrainingControls:
    def __init__(
        self, sleeper: Sleeper, new_context: Callable[[Event], SleepContext], end_idle_sleep: Callable[[], None]
    ) -> None:
        context = new_context(Event())
        self._memory, self._runtime = context.memory, context.runtime
        self._sleeper = sleeper
        self._new_context = new_context
        self._end_idle_sleep = end_idle_sleep

    @property
    def _model(self) -> str:
        return self._runtime.settings.model

    @property
    def _adapters(self) -> AdapterStore:
        return AdapterStore(self._memory, self._model)

    def train(self, minutes: float) -> Iterator[Progress | Notice | TrainReport]:
        source, store = trainer.source_for(self._model), ModelStore(paths.models_folder())
        most = min(max(examples.SOURCES_IN_SLEEP, math.ceil(SOURCES_FOR_A_MINUTE * minutes)), MOST_SOURCES)
        making = Step(EXAMPLES.label, lambda context: examples.pending(context, most), EXAMPLES.seconds)
        context = self._new_context(Event())
        with context.trainings.task(context.stop) as stop:
            self._end_idle_sleep()
            if not ((lacking := len(making.pending(context))) or Course(context).is_possible):
                yield TrainReport(None, TOO_FEW)
                return
            memory, size = require_memory_for(self._model), source.megabytes / 1000
            making_seconds = (lacking * SECONDS_FOR_A_SOURCE + SECONDS_FOR_THE_PRIMER) * size
            yield Notice(
                f"On two cores, making examples takes {spell_duration(making_seconds)}, "
                f"training at most {minutes:g} min and the gate {spell_duration(SECONDS_FOR_THE_GATE * size)}. "
                f"It needs up to {memory / 1e9:.1f} GB of memory."
                + f" First it downloads {source.megabytes:,} MB."
                * (not store.has_checkpoint(self._model))
            )
            yield from store.fetch_checkpoint(self._model)
            slept = self._sleeper.sleep(stop, deep=False, steps=(INDEXING, making, replace(RANKING, deep=False)))
            yield from (event for event in slept if isinstance(event, Progress))
            try:
                course = Course(context)
                if stop.is_set() or not course.is_possible:
                    yield TrainReport(None, INTERRUPTED if stop.is_set() else TOO_FEW)
                else:
                    with self._sleeper.alone(stop):
                        yield from course.run(minutes)
            except Cancelled:
                yield TrainReport(None, INTERRUPTED)

    def adapters(self) -> list[Adapter]:
        return self._adapters.listed()

    def use(self, number: int | None) -> None:
        self._adapters.use(number)
        self.apply()

    def roll_back(self) -> int | None:
        own = [adapter for adapter in self.adapters() if adapter.model == self._model]
        if not (current := next((adapter for adapter in own if adapter.in_use), None)):
            raise InputError("No adapter is in use.")
        self.use(number := max((one.number for one in own if one.number < current.number), default=None))
        return number

    def apply(self) -> None:
        """Gives the runtime the adapter that is in use, or none."""
        self._adapters.apply_to(self._runtime)

    def note_opened(self, question: str, cited_id: str, asked_in: str | None = None) -> None:
        with self._memory.transaction() as transaction:
            wanted = first_recallable(self._memory, [cited_id])
            if wanted and question.strip() and (not asked_in or self._memory.get(asked_in)):
                text, id_ = question[:QUERY_CHARACTERS], digest([wanted, "opened", question])
                sources = (wanted, asked_in) if asked_in else (wanted,)
                transaction.save([Example(id=id_, text=text, at=now(), origin=TYPED, sources=sources, form="opened")])

"""Runs the steps of sleep, one small task after another, until they are done or it is woken."""

import time
from collections import Counter
from collections.abc import Iterator
from threading import Event, Lock

from msgspec import Struct

from assistant.memory import Memory
from assistant.runtime import Runtime
from assistant.sleep import embed, extract, summarise
from assistant.sleep.task import Workbench
from models.errors import Cancelled
from models.progress import Progress

STEPS = {"Indexing": embed.pending, "Learning facts": extract.pending, "Summarising": summarise.pending}


class SleepReport(Struct, frozen=True, tag="slept"):
    facts: int
    summaries: int
    pending: int
    seconds: float


class Sleeper:
    def __init__(self, memory: Memory, runtime: Runtime) -> None:
        self._memory = memory
        self._runtime = runtime
        self._one_at_a_time = Lock()
        self._counted = (-1, 0)
        self.progress: Progress | None = None

    def pending(self) -> int:
        revision = self._memory.revision
        if self._counted[0] != revision:
            self._counted = revision, sum(len(find(self._memory)) for find in STEPS.values())
        return self._counted[1]

    def sleep(self, stop: Event) -> Iterator[Progress | SleepReport]:
        """Setting `stop` drops the task in hand. Those before it stay committed."""
        started = time.monotonic()
        bench = Workbench(self._memory, self._runtime, stop)
        made: Counter[str] = Counter()
        with self._one_at_a_time:
            try:
                for label, find in STEPS.items():
                    tasks = find(self._memory)
                    for done, task in enumerate(tasks):
                        if stop.is_set():
                            raise Cancelled
                        self.progress = Progress(label, done, len(tasks))
                        yield self.progress
                        made.update(record.kind for record in task(bench))
            except Cancelled:
                pass
            finally:
                self.progress = None
        yield SleepReport(made["fact"], made["summary"], self.pending(), round(time.monotonic() - started, 1))

"""The chat model behind one owning thread, with priorities, cancellation and a snapshot for each lane."""

import itertools
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from queue import PriorityQueue, SimpleQueue
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar

from models.errors import Cancelled
from models.progress import Progress
from models.snapshot import Snapshot
from models.template import ChatTemplate, Turn

if TYPE_CHECKING:
    from models.context import Context

T = TypeVar("T")
_END = object()


class Priority(IntEnum):
    CHAT = 0
    BACKGROUND = 1


@dataclass(frozen=True)
class Lane:
    """A family of prompts that start alike. The model's state is put aside while another lane runs."""

    name: str
    priority: Priority


@dataclass(order=True)
class _Job:
    priority: Priority
    number: int
    work: Callable[["_Job"], None] | None = field(compare=False)
    stop: Event = field(compare=False)
    abandoned: bool = field(default=False, compare=False)
    output: SimpleQueue[Any] = field(default_factory=SimpleQueue, compare=False)


class Engine:
    """Any thread may call it. A background job raises `Cancelled` as soon as a chat job waits."""

    def __init__(self, path: Path, context_tokens: int) -> None:
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._numbers = itertools.count()
        self._admission = Lock()
        self._closed = False
        self._lane: Lane | None = None
        self._put_aside: dict[Lane, Snapshot] = {}
        self._thread = Thread(target=self._serve, name="engine", daemon=True)
        self._thread.start()
        self._context: Context | None = None
        try:
            self.context_tokens, self._template = self._call(lambda job: self._load(path, context_tokens))
        except BaseException:
            self.close()
            raise

    def count(self, text: str) -> int:
        return self._template.count(text)

    def prompt_length(self, turns: Sequence[Turn]) -> int:
        return len(self._template.tokens(turns))

    def stream(
        self, turns: Sequence[Turn], lane: Lane, max_tokens: int, temperature: float = 0.0, stop: Event | None = None
    ) -> Generator[str | Progress, None, None]:
        """Yields progress while the prompt is read, then the text of each token. Closing it stops the model."""
        prompt = self._template.tokens(turns)

        def work(job: _Job) -> None:
            for text in self._read(job, lane, prompt).write(max_tokens, temperature):
                job.output.put(text)
                self._give_way(job)

        return self._submit(work, lane.priority, stop)

    def read_ahead(self, turns: Sequence[Turn], lane: Lane) -> None:
        """Reads, in the background, all that precedes the user's next words."""
        opening = self._template.opening(turns)
        self._call(lambda job: self._read(job, lane, opening), Priority.BACKGROUND)

    def snapshot(self, lane: Lane) -> Snapshot:
        return self._call(lambda job: self._enter(lane).snapshot())

    def restore(self, lane: Lane, snapshot: Snapshot) -> None:
        self._call(lambda job: self._enter(lane).restore(snapshot))

    def wipe(self) -> None:
        """Drops everything that the model has read."""

        def work(job: _Job) -> None:
            self._put_aside.clear()
            self._loaded.clear(wipe=True)

        self._call(work)

    def close(self) -> None:
        with self._admission:
            if not self._closed:
                self._closed = True
                self._jobs.put(_Job(Priority.BACKGROUND, next(self._numbers), None, Event()))
        self._thread.join()

    def _call(self, work: Callable[[_Job], T], priority: Priority = Priority.CHAT) -> T:
        *_, result = self._submit(lambda job: job.output.put(work(job)), priority, None)
        return result  # type: ignore[no-any-return]

    def _submit(
        self, work: Callable[[_Job], None], priority: Priority, stop: Event | None
    ) -> Generator[Any, None, None]:
        job = _Job(priority, next(self._numbers), work, stop or Event())
        with self._admission:
            if self._closed:
                raise Cancelled
            self._jobs.put(job)
        try:
            while (item := job.output.get()) is not _END:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            job.abandoned = True

    # All that follows runs on the owning thread.

    def _serve(self) -> None:
        while (job := self._jobs.get()).work:
            try:
                self._give_way(job)
                job.work(job)
            except Exception as error:  # noqa: BLE001 (raised again on the caller's thread)
                job.output.put(error)
            job.output.put(_END)
        self._put_aside.clear()
        if self._context:
            self._context.clear(wipe=True)
            self._context.close()

    def _give_way(self, job: _Job) -> None:
        with self._jobs.mutex:
            outranked = any(waiting.priority < job.priority for waiting in self._jobs.queue)
        if outranked or job.abandoned or job.stop.is_set() or self._closed:
            raise Cancelled

    def _load(self, path: Path, context_tokens: int) -> tuple[int, ChatTemplate]:
        from models.context import Context

        self._context = Context(path, context_tokens)
        return self._context.size, self._context.vocabulary.chat_template()

    @property
    def _loaded(self) -> "Context":
        assert self._context
        return self._context

    def _enter(self, lane: Lane) -> "Context":
        if lane != self._lane:
            if self._lane and self._loaded.tokens:
                self._put_aside[self._lane] = self._loaded.snapshot()
            if lane in self._put_aside:
                self._loaded.restore(self._put_aside.pop(lane))
            self._lane = lane
        return self._loaded

    def _read(self, job: _Job, lane: Lane, prompt: list[int]) -> "Context":
        def before_chunk(done: int, total: int) -> None:
            self._give_way(job)
            job.output.put(Progress("Reading", done, total))

        context = self._enter(lane)
        context.read(prompt, before_chunk)
        return context

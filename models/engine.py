"""The chat model behind one owning thread, with priorities and cancellation."""

import itertools
from collections.abc import Callable, Generator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from queue import PriorityQueue, SimpleQueue
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar

from models.errors import Cancelled
from models.hardware import HardwareSettings
from models.lanes import Lane, Lanes, Priority
from models.progress import Progress
from models.snapshot import Snapshot
from models.template import Turn

if TYPE_CHECKING:
    from models.context import Context

T = TypeVar("T")
_END = object()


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

    def __init__(self, path: Path, context_tokens: int, hardware: HardwareSettings, stop: Event | None = None) -> None:
        """`stop` ends the loading."""
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._numbers = itertools.count()
        self._admission = Lock()
        self._closed = False
        self._lanes: Lanes | None = None
        self._thread = Thread(target=self._serve, name="engine", daemon=True)
        self._thread.start()
        try:
            lanes = self._lanes = self._call(lambda job: Lanes(path, context_tokens, hardware, job.stop), stop=stop)
            self._template = lanes.weights.vocabulary.chat_template()
        except BaseException:
            self.close()
            raise
        self.context_tokens, self.background_tokens = lanes.sizes[Priority.CHAT], lanes.sizes[Priority.BACKGROUND]
        self.can_rewind = lanes.weights.can_rewind

    def count(self, text: str) -> int:
        return self._template.count(text)

    def prompt_length(self, turns: Sequence[Turn]) -> int:
        return len(self._template.tokens(turns))

    def tokens(self, turns: Sequence[Turn], reply: str) -> tuple[list[int], list[int]]:
        return self._template.tokens(turns), self._template.tokens_of_text(reply)

    def adapt(self, adapter: bytes | None) -> None:
        """Applies a LoRA adapter in GGUF, or none, to chat's lanes. All that they have read is dropped."""
        self._call(lambda job: self._loaded.adapt(adapter))

    def stream(
        self,
        turns: Sequence[Turn],
        lane: Lane,
        max_tokens: int,
        temperature: float = 0.0,
        stop: Event | None = None,
        grammar: str | None = None,
    ) -> Generator[str | Progress, None, None]:
        """Yields progress while the prompt is read, then the text of each token. Closing it stops the model."""
        prompt = self._template.tokens(turns)

        def work(job: _Job) -> None:
            context = self._loaded.enter(lane)
            with context.interruptible(job.stop) if lane.priority == Priority.BACKGROUND else nullcontext():
                self._read(job, context, prompt)
                for text in context.write(max_tokens, temperature, grammar):
                    job.output.put(text)
                    self._give_way(job)

        return self._submit(work, lane.priority, stop)

    def read_ahead(self, turns: Sequence[Turn], lane: Lane, stop: Event | None = None, *, whole: bool = False) -> None:
        """Reads, in the background, all that precedes the user's next words or, if `whole`, the reply to `turns`."""
        prompt = self._template.tokens(turns)[:-1] if whole else self._template.opening(turns)

        def work(job: _Job) -> None:
            if not (context := self._loaded.enter(lane)).knows(prompt):
                with context.interruptible(job.stop):
                    self._read(job, context, prompt)

        self._call(work, Priority.BACKGROUND, stop)

    def cut(self, before: Sequence[Turn], after: Sequence[Turn], lane: Lane) -> None:
        """`after` is `before` with parts left out. What was read of the rest is not read again."""
        prompts = self._template.tokens(before), self._template.tokens(after)
        self._call(lambda job: self._loaded.enter(lane).cut(*prompts))

    def snapshot(self, lane: Lane) -> Snapshot:
        return self._call(lambda job: self._loaded.enter(lane).snapshot())

    def restore(self, lane: Lane, snapshot: Snapshot) -> None:
        self._call(lambda job: self._loaded.enter(lane).restore(snapshot))

    def wipe(self) -> None:
        """Drops everything that the model has read."""
        self._call(lambda job: self._loaded.wipe())

    def close(self) -> None:
        with self._admission:
            if not self._closed:
                self._closed = True
                self._jobs.put(_Job(Priority.BACKGROUND, next(self._numbers), None, Event()))
        self._thread.join()

    def _call(self, work: Callable[[_Job], T], priority: Priority = Priority.CHAT, stop: Event | None = None) -> T:
        *_, result = self._submit(lambda job: job.output.put(work(job)), priority, stop)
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
        if self._lanes:
            self._lanes.close()

    def _give_way(self, job: _Job) -> None:
        with self._jobs.mutex:
            outranked = any(waiting.priority < job.priority for waiting in self._jobs.queue)
        if outranked or job.abandoned or job.stop.is_set() or self._closed:
            raise Cancelled

    @property
    def _loaded(self) -> Lanes:
        assert self._lanes
        return self._lanes

    def _read(self, job: _Job, context: "Context", prompt: list[int]) -> None:
        def before_chunk(done: int, total: int) -> None:
            self._give_way(job)
            job.output.put(Progress("Reading", done, total))

        context.read(prompt, before_chunk)

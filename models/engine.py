"""A GGUF model in this process, behind one owning thread, with priorities and cancellation."""

import itertools
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from queue import PriorityQueue, SimpleQueue
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any, Self, TypeVar

from msgspec.structs import replace

from models.chat_model import CutOff, Output, Schema
from models.errors import Cancelled
from models.grammar import grammar_of_schema
from models.hardware import HardwareSettings
from models.lanes import Lane, Lanes, Priority
from models.profile import ModelProfile
from models.progress import Progress
from models.reasoning import CLOSE, ReasoningSplitter
from models.snapshot import Snapshot
from models.template import shared_length
from models.turns import Turn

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
    """A `ChatModel`, and its own `PromptCache`. A background job raises `Cancelled` as soon as a chat job waits."""

    counts_exactly = True

    def __init__(
        self, path: Path, profile: ModelProfile, hardware: HardwareSettings, stop: Event | None = None
    ) -> None:
        """`stop` ends the loading."""
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._numbers = itertools.count()
        self._admission = Lock()
        self._closed = False
        self._lanes: Lanes | None = None
        self._thread = Thread(target=self._serve, name="engine", daemon=True)
        self._thread.start()
        try:
            lanes = self._lanes = self._call(
                lambda job: Lanes(path, profile.context_tokens, hardware, job.stop), stop=stop
            )
            self._template = lanes.weights.vocabulary.chat_template()
        except BaseException:
            self.close()
            raise
        self.profile = replace(profile, context_tokens=lanes.sizes[Priority.CHAT])
        self.can_rewind = lanes.weights.can_rewind

    @property
    def cache(self) -> Self:
        return self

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
        *,
        greedy: bool = True,
        temperature: float | None = None,
        think: bool = False,
        grammar: str | None = None,
        schema: Schema | None = None,
        stop: Event | None = None,
    ) -> Generator[Output, None, None]:
        prompt = self._template.tokens(turns, think=think)
        # The next prompt is likely to differ from this one in its last turn.
        checkpoint_at = 0 if self.can_rewind else shared_length(self._template.opening(turns[:-1]), prompt)
        splitter = ReasoningSplitter(is_open=think and self._template.opens_reasoning())
        grammar = grammar or (grammar_of_schema(schema) if schema else None)
        sampling = None if greedy else self.profile.at(temperature)

        def work(job: _Job) -> None:
            context = self._loaded.enter(lane)
            with context.interruptible(job.stop) if lane.priority == Priority.BACKGROUND else nullcontext():
                self._read(job, context, prompt, checkpoint_at)
                for item in self._write(context, splitter, max_tokens, sampling, grammar):
                    job.output.put(item)
                    self._give_way(job)

        return self._submit(work, lane.priority, stop)

    def read_ahead(self, turns: Sequence[Turn], lane: Lane, stop: Event | None = None, *, whole: bool = False) -> None:
        prompt = self._template.tokens(turns)[:-1] if whole else self._template.opening(turns)

        def work(job: _Job) -> None:
            if not (context := self._loaded.enter(lane)).knows(prompt):
                with context.interruptible(job.stop):
                    self._read(job, context, prompt, 0 if self.can_rewind else len(prompt))

        self._call(work, Priority.BACKGROUND, stop)

    def cut(self, before: Sequence[Turn], after: Sequence[Turn], lane: Lane) -> None:
        # Some templates render a reply in another way while it is the last turn, which in the next prompt it is not.
        prompts = [
            self._template.opening(turns) if turns[-1].role == "assistant" else self._template.tokens(turns)
            for turns in (before, after)
        ]
        self._call(lambda job: self._loaded.enter(lane).cut(*prompts))

    def snapshot(self, lane: Lane) -> Snapshot:
        return self._call(lambda job: self._loaded.enter(lane).snapshot())

    def restore(self, lane: Lane, snapshot: Snapshot) -> None:
        self._call(lambda job: self._loaded.enter(lane).restore(snapshot))

    def wipe(self) -> None:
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

    def _read(self, job: _Job, context: "Context", prompt: list[int], checkpoint_at: int) -> None:
        def before_chunk(done: int, total: int) -> None:
            self._give_way(job)
            job.output.put(Progress("Reading", done, total))

        context.read(prompt, before_chunk, checkpoint_at)

    def _write(
        self,
        context: "Context",
        splitter: ReasoningSplitter,
        max_tokens: int,
        sampling: ModelProfile | None,
        grammar: str | None,
    ) -> Iterator[Output]:
        """Yields the model's words. Reasoning that uses up its budget is closed, so that a reply follows."""
        closing = context.vocabulary.tokenize(f"\n{CLOSE}\n\n")
        for_thinking = min(self.profile.thinking_tokens, context.size - len(context.tokens) - len(closing) - max_tokens)
        thought = written = 0
        while True:
            for text in context.write(context.size, sampling, grammar):
                was_thinking = splitter.is_thinking
                yield from splitter.feed(text)
                if was_thinking or splitter.is_thinking:
                    thought += 1
                else:
                    written += 1
                if written >= max_tokens or (splitter.is_thinking and thought >= for_thinking):
                    break
            if not splitter.is_thinking or len(context.tokens) + len(closing) >= context.size:
                break
            context.read([*context.tokens, *closing])
            yield from splitter.feed(CLOSE)
        yield from splitter.flush()
        if written >= max_tokens or len(context.tokens) >= context.size or splitter.is_thinking:
            yield CutOff()

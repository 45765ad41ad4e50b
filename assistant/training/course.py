"""Runs one training of an adapter, from preparing its examples to the gate."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import msgspec
import psutil
from msgspec import Struct

from assistant.base import paths
from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.sleep.task import SleepContext
from assistant.training import examples, general, primer
from assistant.training.adapters import AdapterStore
from assistant.training.gate import Exam, Figures
from assistant.training.split import is_held_out
from assistant.training.staging import turns_of
from models.engine import Engine
from models.errors import Cancelled
from models.hardware import physical_cores
from models.lora import trainer
from models.lora.job import Drill, Job
from models.profile import ModelProfile
from models.progress import Progress
from models.store import ModelStore
from storage.records import Example, Time

T = TypeVar("T")
LAST, CHECKPOINT = "last training", "checkpoint"
FEWEST_EXAMPLES, NEW_EXAMPLES_FOR_A_NIGHT = 40, 40
CONTEXT_TOKENS, REHEARSED_TOKENS, LONGEST_DRILL = 2048, 100, 700
LEAST_SECONDS = 30


class TrainReport(Struct, frozen=True, tag="trained"):
    adopted: int | None  # the number of the new adapter
    outcome: str
    figures: Figures | None = None


class Last(Struct, frozen=True):
    """The model, the time and the number of examples of the last training that came to an end."""

    model: str
    at: Time
    examples: int


class _Checkpoint(Struct, frozen=True):
    model: str
    examples: int
    planned: float
    seconds: float
    weights: bytes


class Course:
    """One training of an adapter for the chat model, on the examples that the vault holds now."""

    def __init__(self, context: SleepContext) -> None:
        self._context = context
        self._model = context.settings.model
        self._store = ModelStore(paths.models_folder())
        self._adapters = AdapterStore(context.memory, self._model)
        staged = [example for example in examples.usable(context.memory) if example.prompt]
        self.taught = [example for example in staged if not is_held_out(example.sources[0])]
        self._held_out = [example for example in staged if is_held_out(example.sources[0])]
        self._sources = {id_ for example in self.taught for id_ in (example.id, *example.sources)}
        self.is_possible = len(self.taught) >= FEWEST_EXAMPLES and Exam(self._held_out).is_large_enough

    def last(self) -> Last | None:
        """Returns the last training that came to an end, if it was of this model."""
        noted = self._context.memory.blob_if_intact(LAST)
        last = msgspec.json.decode(noted, type=Last) if noted else None
        return last if last and last.model == self._model else None

    def has_grown_since(self, examples: int) -> bool:
        return len(self.taught) - examples >= NEW_EXAMPLES_FOR_A_NIGHT

    def run(self, minutes: float) -> Iterator[Progress | TrainReport]:
        """Trains an adapter for `minutes`, and adopts it if it passes the gate. The last event is the report."""
        require_memory_for(self._model)
        from models.lora.gguf_form import as_gguf

        folder = self._store.checkpoint_of(self._model)
        to_learn, to_sit = yield from self._with_an_engine(self._primer)
        drills = yield from self._with_an_engine(lambda engine: self._drills(engine, [*self.taught, *to_learn]))
        weights = yield from self._trained(folder, drills, minutes * 60)
        candidate = as_gguf(weights, folder)
        figures = yield from self._with_an_engine(
            lambda engine: self._examined(engine, Exam(self._held_out, to_sit), candidate)
        )
        yield self._decided(candidate, figures)

    def conclude(self, outcome: str, examples: int) -> None:
        """Records that the training has ended, and writes its outcome in the journal.

        The record is erased along with any adapter that is forgotten, which makes the next training due.
        """
        with self._context.memory.vault() as vault:
            note = msgspec.json.encode(Last(self._model, now(), examples))
            vault.put_blob(LAST, note, vault.entries.keys() & (self._sources | self._adapters.sources()))
            self._context.commit([self._context.change("trained", outcome, self.taught[-1].id)], self.taught[-1:])

    def _with_an_engine(self, work: Callable[[Engine], Generator[Progress, None, T]]) -> Generator[Progress, None, T]:
        """Runs `work` on a separate engine, so that chat never meets an adapter that has not passed the gate."""
        context = self._context
        with closing(
            Engine(
                self._store.path(self._model),
                ModelProfile(context_tokens=CONTEXT_TOKENS),
                context.settings.hardware,
                context.stop,
            )
        ) as engine:
            return (yield from work(engine))

    def _primer(self, engine: Engine) -> Generator[Progress, None, tuple[list[Example], list[Example]]]:
        """Returns the primer's examples in two lists: the examples to learn from, and the held-out examples."""
        parts: tuple[list[Example], list[Example]] = ([], [])
        for done, (example, is_held) in enumerate(primer.examples(self._context, engine)):
            yield Progress("Setting practice questions", done, primer.SIZE)
            if self._context.stop.is_set():
                raise Cancelled
            parts[is_held].append(example)
        return parts

    def _drills(self, engine: Engine, taught: list[Example]) -> Generator[Progress, None, list[Drill]]:
        drills = [Drill(*engine.tokens(turns_of(example), example.answer)) for example in taught]
        for done, text in enumerate(general.REHEARSED):
            yield Progress("Rehearsing general questions", done, len(general.REHEARSED))
            reply, is_whole = general.reply_to(engine, general.as_in_chat(text), REHEARSED_TOKENS, self._context.stop)
            if reply and is_whole:
                drills.append(Drill(*engine.tokens(general.as_in_chat(text), reply)))
        return [drill for drill in drills if len(drill.prompt) + len(drill.answer) <= LONGEST_DRILL]

    def _trained(self, folder: Path, drills: list[Drill], seconds: float) -> Generator[Progress, None, bytes]:
        earlier = self._checkpoint()
        weights = earlier.weights if earlier else None
        goes_on = earlier and earlier.planned == seconds and not self.has_grown_since(earlier.examples)
        spent = earlier.seconds if earlier and goes_on else 0.0
        if weights and spent and seconds - spent < LEAST_SECONDS:
            return weights
        yield Progress("Loading the model for training")
        threads = self._context.settings.hardware.threads or physical_cores()
        with closing(
            trainer.train(Job(str(folder), drills, seconds - spent, threads, weights), self._context.stop)
        ) as steps:
            for step in steps:
                detail = f"{step.drills:,} examples on the {step.device}, loss {step.loss:.2f}"
                yield Progress(
                    "Training", min(round(spent + step.seconds), round(seconds)), round(seconds), detail=detail
                )
                if weights := step.weights:
                    reached = seconds if step.last else spent + step.seconds
                    self._keep(_Checkpoint(self._model, len(self.taught), seconds, reached, weights))
        assert weights
        return weights

    def _examined(self, engine: Engine, exam: Exam, candidate: bytes) -> Generator[Progress, None, Figures]:
        marks: list[float] = []
        for adapter in (self._adapters.in_use(), candidate):
            for mark in exam.marks(engine, adapter, self._context.stop):
                marks.append(mark)
                yield Progress("Trying it out", len(marks), 2 * exam.size)
        return exam.figures(marks[: exam.size], marks[exam.size :])

    def _decided(self, candidate: bytes, figures: Figures) -> TrainReport:
        with self._context.memory.vault() as vault:
            sources = self._all_sources()
            adapter = None if figures.failing else self._adapters.add(candidate, sources, len(self.taught), figures)
            vault.drop_blobs([CHECKPOINT])
            verdict = (
                f"Adapter {adapter.number} is in use" if adapter else f"The adapter was dropped: {figures.failing}"
            )
            self.conclude(outcome := f"{verdict}. {figures}.", len(self.taught))
        self._adapters.apply_to(self._context.runtime)
        return TrainReport(adapter.number if adapter else None, outcome, figures)

    def _checkpoint(self) -> _Checkpoint | None:
        data = self._context.memory.blob_if_intact(CHECKPOINT)
        earlier = msgspec.msgpack.decode(data, type=_Checkpoint) if data else None
        return earlier if earlier and earlier.model == self._model else None

    def _all_sources(self) -> set[str]:
        """Returns the ids of all that this training learns from, with the sources of the checkpoint that it resumed.

        Raises InputError if any of the training's own sources has gone.
        """
        with self._context.memory.vault() as vault:
            if not vault.entries.keys() >= self._sources:
                raise InputError("Something that it was learning from has gone meanwhile, so the training was dropped.")
            return self._sources.union(*(blob.sources for name, blob in vault.blobs.items() if name == CHECKPOINT))

    def _keep(self, reached: _Checkpoint) -> None:
        with self._context.memory.vault() as vault:
            vault.put_blob(CHECKPOINT, msgspec.msgpack.encode(reached), self._all_sources())


def require_memory_for(model: str) -> int:
    """Returns how many bytes of RAM training `model` needs. Raises InputError if fewer are free."""
    needed, free = trainer.memory_needed(trainer.source_for(model)), psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"Training {model} needs up to {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free."
        )
    return needed

"""The types that the steps of sleep share."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Event
from typing import Any

from assistant.base.cancelling import CancelScope
from assistant.base.clock import now
from assistant.base.settings import Settings
from assistant.inference.runtime import Runtime
from assistant.language.changes import Pair, Relation
from assistant.memory.privacy import Audience
from assistant.memory.provenance import Successors, references
from assistant.memory.store import Memory
from models.chat_model import ChatModel
from models.progress import Progress
from models.senses import Senses
from storage.records import Action, Change, Fact, R, Record, new_id


class Withheld(Exception):
    """Raised by a task that would have to show something private to a model on another machine."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.ids = frozenset(id_ for record in records for id_ in (record.id, *references(record)))


@dataclass(frozen=True)
class SleepContext:
    """All that one sleep works with."""

    memory: Memory
    runtime: Runtime
    forget: Callable[[Collection[str]], None]
    stop: Event = field(default_factory=Event)
    # Trainings hold the cores, so any sign of the user ends them.
    trainings: CancelScope = field(default_factory=CancelScope)
    sleep: str = field(default_factory=new_id)
    committed: list[Record] = field(default_factory=list)
    judged: dict[Pair, Relation | None] = field(default_factory=dict)  # merging and updating ask about the same pairs

    @property
    def settings(self) -> Settings:
        return self.runtime.settings

    def model_for(self, shown: Iterable[Record]) -> ChatModel:
        """Returns the model that writes about `shown`: sleep's own or, if that may not see them, the chat model."""
        shown = list(shown)
        if self.may_show(shown, self.settings.sleep.model or self.settings.model):
            return self.runtime.sleep_model(self.stop)
        return self.chat_model_for(shown)

    def chat_model_for(self, shown: Sequence[Record]) -> ChatModel:
        """Returns the chat model, or raises `Withheld` if that may not see `shown`."""
        if not self.may_show(shown, self.settings.model):
            raise Withheld(shown)
        return self.runtime.chat_model

    def showable(self, records: Iterable[R]) -> list[R]:
        """Returns those of the records that any model which writes in sleep may see."""
        records = list(records)
        for model in {self.settings.model, self.settings.sleep.model or self.settings.model}:
            records = Audience.of_model(model, self.settings).allowed(records, self.memory)
        return records

    def may_show(self, records: Sequence[Record], model: str) -> bool:
        return len(Audience.of_model(model, self.settings).allowed(records, self.memory)) == len(records)

    @cached_property
    def senses(self) -> Senses:
        return self.runtime.senses()

    def commit(self, records: Sequence[Record], basis: Collection[Record], removed: Successors | None = None) -> None:
        """Saves a task's result, unless the user changed any of `basis` meanwhile. The task then stays pending."""
        if self.memory.save_derived(records, basis, removed):
            self.committed.extend(records)

    def change(self, action: Action, why: str, *ids: str, **details: Any) -> Change:
        """Makes a journal entry for this sleep about the first of `ids`, without saving it."""
        return Change(text=why, at=now(), sources=ids, sleep=self.sleep, action=action, **details)


@dataclass(frozen=True)
class Task:
    """One small piece of work, which commits all of its result or nothing."""

    key: str  # the same in every sleep, until the work is done
    about: Sequence[Record]
    run: Callable[[], Iterable[Progress] | None]  # a long task yields its progress


def tasks_for_facts(context: SleepContext, stage: str, work: Callable[[SleepContext, Fact], None]) -> list[Task]:
    """Returns a task for each fact at `stage`.

    Each task fetches its fact afresh, since an earlier task may have changed the fact.
    """

    def run(fact_id: str) -> None:
        if isinstance(fact := context.memory.get(fact_id), Fact) and fact.stage == stage:
            work(context, fact)

    waiting = [fact for fact in context.memory.all(Fact) if fact.stage == stage]
    return [Task(f"{stage} {fact.id}", [fact], partial(run, fact.id)) for fact in waiting]


@dataclass(frozen=True)
class Step:
    """One kind of work in sleep, with the function that lists its waiting tasks."""

    label: str
    pending: Callable[[SleepContext], list[Task]]  # must load no model
    seconds: float  # the assumed cost of a task, until a task has been timed
    deep: bool = False

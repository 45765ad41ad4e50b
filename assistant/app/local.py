"""The one object through which every front end uses Dormouse: plain values in, plain values and events out."""

import copy
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from threading import Event, Lock, Timer
from typing import Self

from assistant.app import browsing
from assistant.app.browsing import Details, Filter, Person
from assistant.app.sleep_steps import PRACTICE, STEPS
from assistant.app.training import TrainingControls
from assistant.base import paths
from assistant.base.cancelling import CancelScope
from assistant.base.clock import now
from assistant.base.settings import Settings
from assistant.base.text import checked
from assistant.chat.chat import Chat
from assistant.chat.events import ChatEvent, Question, Recollection, Status, Words
from assistant.chat.readiness import Readiness
from assistant.chat.recollections import recollection
from assistant.forgetting.eraser import Eraser
from assistant.forgetting.plan import ForgetPlan, Preview
from assistant.forgetting.request import ForgetRequest
from assistant.importing.imports import Imports
from assistant.inference.runtime import Runtime
from assistant.learning.controls import LearningControls
from assistant.memory import conversations, curation, privacy
from assistant.memory.conversations import Conversation
from assistant.memory.curation import Act
from assistant.memory.profile import profile
from assistant.memory.store import Memory
from assistant.recall.hit import Hit
from assistant.recall.search import Search
from assistant.service.host import Host
from assistant.sharing.access import ClientAccess
from assistant.sharing.clients import Clients
from assistant.sleep import journal, rebuilding
from assistant.sleep.journal import JournalLine, Night
from assistant.sleep.scheduler import SleepScheduler
from assistant.sleep.sleeper import Backlog, Sleeper, SleepReport
from assistant.sleep.task import SleepContext
from assistant.tools.alarm import Alarm
from assistant.vault.maintenance import VaultMaintenance
from assistant.vault.passphrases import usable
from models.progress import Progress
from storage.errors import VaultError
from storage.founding import create_vault
from storage.keys import Secret, new_recovery_code
from storage.records import Fact, Message, Record, new_id
from storage.vault import Vault

# How long closing waits for a stopped reply to be saved.
LAST_WORDS_SECONDS = 5


class Assistant:
    """Any thread may call it. Methods that take long are generators, and do their work as they are read."""

    def __init__(self, settings: Settings, secret: Secret, runtime: Runtime | None = None) -> None:
        """Unlocks the vault, and loads no model until it is needed. An `Opening` may have begun to load `runtime`."""
        self._settings = settings
        self._runtime = runtime or Runtime(settings)
        self._memory = Memory(Vault.open(paths.vault_folder(), secret), self._runtime.embedder)
        self._chat = Chat(self._memory, self._runtime, settings)
        self._readiness = Readiness(self._chat)
        self._eraser = Eraser(self._memory, self._drop_model_state)
        self.custodian = VaultMaintenance(self._memory, settings.backup, secret)
        self.alarm = Alarm(self._memory)
        self.tutor = LearningControls(self._memory, self._runtime, settings.learning, self._chat.drop_prompts)
        self._all_replies, self._all_naps = CancelScope(), CancelScope()
        self._trainings = CancelScope(self._all_naps)
        self.library = Imports(self._memory, self._all_replies.__bool__)
        self.clients = Clients(self._memory)
        self.gate = ClientAccess(self._memory, self._runtime)
        self._sleeper = Sleeper(self._new_context, STEPS)
        self._scheduler = SleepScheduler(self._sleeper, settings.sleep, self._is_busy, self._readiness.read)
        self.coach = TrainingControls(self._sleeper, self._new_context, self._scheduler.wake)
        self.coach.apply()
        self._entered: str | None
        self._take_seat()
        self._host: Host | None = None
        self._loading: str | None = None
        self._counted = (-1, 0)
        self._closing = Lock()

    @staticmethod
    def new_recovery_code() -> str:
        return new_recovery_code()

    @staticmethod
    def create_vault(passphrase: str, recovery_code: str | None = None) -> str:
        """Returns the recovery code, which is not stored and cannot be shown again."""
        return create_vault(paths.vault_folder(), usable(passphrase), recovery_code)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def host(self, patience: float | None) -> None:
        """Lets other processes attach. At closing, their calls in hand get `patience` seconds to finish."""
        with suppress(OSError):  # a full disk must not shut the user out
            self._host = Host(self, self._memory.proof, patience)

    def another_seat(self) -> Self:
        """The same assistant for another front end, with replies and a conversation of its own."""
        other = copy.copy(self)
        other._take_seat()
        return other

    def leave(self) -> None:
        """Ends all that this seat began."""
        self._replies.stop()
        self._naps.stop()
        for conversation in {self._entered, *self._unsaved}:
            self._readiness.move(conversation, None)

    def close(self) -> None:
        """Locks the vault: the keys, the indexes and all that the model has read are dropped."""
        with self._closing, ExitStack() as stack:
            stack.callback(self._shut_down)  # also if the wait for others is interrupted
            host, self._host = self._host, None
            if host:
                self.stop()
                host.close()

    def sleep_and_close(self, minutes: float) -> None:
        """Gives pending sleep that long, unless the battery or the load forbids it. `close` cuts it short."""
        try:
            self.wake()
            if minutes and self._scheduler.may_sleep() and self._scheduler.backlog().tasks:
                list(self.sleep(minutes))
        finally:
            self.close()

    def warm_up(self) -> None:
        """Loads what the first reply will need. `status` names the step."""
        try:
            self._loading = "Loading memory"
            self._memory.load_index()
            self._runtime.warm_up()
        finally:
            self._loading = None

    def rest(self, minutes: float) -> None:
        """Unloads the chat model, if it has been idle for so long."""
        self._runtime.unload_if_unused(minutes * 60, lambda: self._is_busy() or bool(self._sleeper.progress))

    def status(self) -> Status:
        if self._counted[0] != (revision := self._memory.revision):
            self._counted = revision, len(self.memories())
        asleep = self._sleeper.progress
        backlog = Backlog(0, 0) if asleep else self._scheduler.backlog()
        return Status(
            model=self._runtime.model,
            loading=self._loading,
            tokens_per_second=self._chat.tokens_per_second,
            memories=self._counted[1],
            sleep=asleep,
            backlog=backlog.tasks,
            backlog_seconds=backlog.seconds,
            waiting=self._scheduler.waiting_for(),
            sleep_failure=self._scheduler.failure,
            chore=self._eraser.progress or self.library.progress,
            backup_failure=self.custodian.backup_failure,
            ringing=self.alarm.ringing(),
        )

    # Chat

    def ask(self, question: Question) -> Generator[ChatEvent, None, None]:
        self.wake()
        if question.conversation and not question.save:
            self._unsaved.add(question.conversation)
        self._readiness.lookahead.cancel(unless=question)
        with self._replies.task() as stop, closing(self._chat.ask(question, stop)) as events:
            for event in events:
                if isinstance(event, Words):
                    self._readiness.lookahead.cancel()  # reading the draft now would undo the reply
                yield event

    def anticipate(self, draft: Question) -> None:
        """Recalls and reads for a message that is still being typed. It returns at once, and stores nothing."""
        self.wake()
        if draft.conversation and self._settings.chat.read_ahead:
            self._readiness.lookahead.offer(draft)

    def stop(self) -> None:
        """Ends the reply being written. What there is of it is kept."""
        self._replies.stop()

    @staticmethod
    def new_conversation() -> str:
        return new_id()

    def enter(self, conversation: str) -> None:
        """Has the model read `conversation` ahead of its next message, and lets go of the one entered before."""
        left, self._entered = self._entered, conversation
        self._readiness.move(left, conversation)

    def conversations(self, search: str = "") -> list[Conversation]:
        return conversations.list_conversations(self._memory, search)

    def messages(self, conversation: str) -> list[Message]:
        return self._chat.history.of(conversation)

    def rename(self, conversation: str, title: str) -> None:
        conversations.rename_conversation(self._memory, conversation, title)

    # Memory

    def recall(
        self,
        text: str,
        limit: int = 10,
        kind: str | None = None,
        at: datetime | None = None,
        asked_before: Sequence[str] = (),
    ) -> list[Hit]:
        """Best first, and nothing if nothing is relevant. `asked_before` are the queries that this one follows up."""
        search = Search(self._memory, self._runtime)
        return search.find(search.query(checked(text), (at or now()).date(), asked_before), limit, kind)

    def recollections(self, ids: Collection[str]) -> list[Recollection]:
        """The records with these ids that still exist, each with the messages on which it rests."""
        return [recollection(self._memory, record) for record in map(self._memory.get, ids) if record]

    def memories(self, wanted: Filter | None = None) -> list[Record]:
        return browsing.browse(self._memory, wanted or Filter())

    def details(self, record_id: str) -> Details | None:
        return browsing.details(self._memory, record_id)

    def people(self) -> list[Person]:
        return browsing.people(self._memory)

    def timeline(self) -> list[tuple[str, Record]]:
        return browsing.timeline(self._memory)

    def profile(self) -> list[Fact]:
        return profile(self._memory)

    def remember(self, text: str, private: bool = False) -> Fact:
        """Stores a message and a pinned fact. Keywords find them at once, and their meaning after indexing."""
        return curation.remember(self._memory, text, private)

    def edit_fact(self, fact_id: str, text: str) -> Fact:
        fact = curation.edit(self._memory, fact_id, text)
        self._chat.drop_prompts()
        return fact

    def act(self, record_id: str, what: Act) -> None:
        curation.act(self._memory, record_id, what)
        if what in ("reject", "end"):
            self._chat.drop_prompts()

    def mark_private(self, ids: Collection[str], private: bool = True) -> None:
        """No client is handed them, or anything that could give them away."""
        privacy.mark(self._memory, ids, private)

    def export(self) -> list[Record]:
        return self._memory.records()

    def plan_forgetting(self, request: ForgetRequest, keep: Collection[str] | None = None) -> ForgetPlan:
        """`keep` narrows the facts that the plan offers to keep."""
        return self._eraser.plan(request, keep)

    def forget(self, request: ForgetRequest, keep: Collection[str] = (), shown: Preview | None = None) -> ForgetPlan:
        """Erases for good. Of the facts that the plan offers to keep, only those in `keep` stay.

        It raises MoreToErase rather than go beyond the preview `shown`. What is erased is gone from the disk too after
        `purge`, `close` or, after a crash, the next start.
        """
        self._all_replies.stop()
        self.wake(everyone=True)
        return self._eraser.erase(request, keep, shown)

    def purge(self) -> Iterator[Progress]:
        """Everything else can be used meanwhile."""
        return self._eraser.purge()

    # Sleep

    def sleep(self, minutes: float | None = None) -> Iterator[Progress | SleepReport]:
        """Consolidates until nothing is pending, `minutes` have passed or `wake` is called."""
        with self._naps.task() as stop:
            self._scheduler.wake()
            timer = Timer(minutes * 60 if minutes else 0, stop.set)
            if minutes:
                timer.start()
            try:
                yield from self._sleeper.sleep(stop, deep=True)
            finally:
                timer.cancel()

    def practise(self) -> Iterator[Progress | SleepReport]:
        """The part of sleep that tries out what was taught. `wake` ends it."""
        with self._naps.task() as stop:
            self._scheduler.wake()
            yield from self._sleeper.sleep(stop, deep=False, steps=PRACTICE)

    def sleep_when_idle(self) -> None:
        """Reminders and scheduled backups start with it."""
        self._scheduler.start(self.custodian.back_up_if_due, self.alarm.ring_what_is_due)

    def wake(self, everyone: bool = False) -> None:
        """Says that the user is here. It ends any training, but a sleep that another seat asked for goes on."""
        self._scheduler.wake()
        (self._all_naps if everyone else self._naps).stop()
        self._trainings.stop()

    def journal(self, most: int = 20) -> list[Night]:
        return journal.nights(self._memory, most)

    def open_question(self) -> JournalLine | None:
        return journal.open_question(self._memory)

    def undo(self, ids: Collection[str]) -> int:
        """Undoes changes, or whole sleeps, for good. Returns how many changes that was."""
        undone = journal.undo(self._memory, ids)
        self._chat.drop_prompts()
        return undone

    def discard_derived(self) -> int:
        """The next sleep derives everything again. The user's own acts stay."""
        self.wake(everyone=True)
        self._chat.reset()
        return rebuilding.discard_derived(self._memory)

    def _take_seat(self) -> None:
        self._replies, self._naps = CancelScope(self._all_replies), CancelScope(self._all_naps)
        self._entered = None
        self._unsaved: set[str] = set()

    def _is_busy(self) -> bool:
        return bool(self._all_replies or self._all_naps or self.library.progress)

    def _shut_down(self) -> None:
        self._all_replies.stop()
        self.wake(everyone=True)
        self._readiness.stop()
        self._chat.wait_for_turn_to_end(LAST_WORDS_SECONDS)
        self._runtime.close()
        self._scheduler.close()
        with suppress(VaultError):  # the next start finishes it
            list(self.purge())
        self._memory.close()
        self._chat.close()
        self._eraser.drop_plan()

    def _new_context(self, stop: Event) -> SleepContext:
        return SleepContext(self._memory, self._runtime, self._settings, self._eraser.expire, stop, self._trainings)

    def _drop_model_state(self) -> None:
        self._readiness.stop()
        self._chat.reset()
        self._runtime.wipe()
        self.coach.apply()

"""An open vault with its models and its background work, which all front ends share."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event, Lock

from assistant.app import browsing
from assistant.app.browsing import Filter
from assistant.app.sleep_steps import STEPS
from assistant.app.training import TrainingControls
from assistant.base import paths
from assistant.base.cancelling import CancelScope
from assistant.base.settings import Settings, load_settings
from assistant.chat.chat import Chat
from assistant.chat.events import Status
from assistant.chat.readiness import Readiness
from assistant.chat.scheduled import ScheduledPrompts
from assistant.forgetting.eraser import Eraser
from assistant.importing.imports import Imports
from assistant.importing.watching import Watching
from assistant.inference.loading import remote_hosts, require_allowed
from assistant.inference.runtime import Runtime
from assistant.memory.conversations import unread_titles
from assistant.memory.store import Memory
from assistant.sharing.chatting import ClientChats
from assistant.sleep.scheduler import SleepScheduler
from assistant.sleep.sleeper import Backlog, Sleeper
from assistant.sleep.task import SleepContext
from assistant.tools.alarm import Alarm
from assistant.vault.maintenance import VaultMaintenance
from models.address import server_address
from models.store import ModelStore
from storage.errors import VaultError
from storage.keys import Secret, is_recovery_code
from storage.vault import Vault

# How long closing waits for a stopped reply to be saved.
LAST_WORDS_SECONDS = 5


class Core:
    def __init__(self, settings: Settings, secret: Secret, runtime: Runtime | None = None) -> None:
        """Unlocks the vault, and loads no model until one is needed. `runtime` may have begun to load already."""
        self.runtime = runtime or Runtime(settings)
        vault = Vault.open(paths.vault_folder(), secret)
        self.opened_with_recovery_code = is_recovery_code(vault.keys.wrapped, secret)
        self.memory = Memory(vault, self.runtime.embedder)
        self.replies, self.sleeps = CancelScope(), CancelScope()  # shared by all front ends
        self._trainings = CancelScope(self.sleeps)
        self.chat = Chat(self.memory, self.runtime, settings)
        self.readiness = Readiness(self.chat)
        self.eraser = Eraser(self.memory, self._drop_model_state)
        self.maintenance = VaultMaintenance(self.memory, settings.backup)
        self.alarm = Alarm(self.memory, self.runtime.reader.parser)
        self.imports = Imports(self.memory, self.replies.__bool__, self.runtime.reader, self.runtime.senses)
        self.watching = Watching(self.memory, self.imports)
        self.sleeper = Sleeper(self.new_sleep_context, STEPS)
        self.scheduler = SleepScheduler(self.sleeper, settings.sleep, self.is_busy, self.readiness.read)
        self.scheduled = ScheduledPrompts(self.memory, self.chat, self.replies)
        self.client_chats = ClientChats(
            self.memory, self.runtime, self.chat, self.replies, lambda: self.wake(CancelScope())
        )
        self.training = TrainingControls(self.sleeper, self.new_sleep_context, self.scheduler.wake)
        self.training.apply()
        self._loading: str | None = None
        self._counted = (-1, 0)
        self._closing = Lock()
        self._before_closing = ExitStack()

    @property
    def settings(self) -> Settings:
        return self.runtime.settings

    def use_model(self, model: str) -> None:
        """Ends all work on the old chat model first, since its prompts and its adapter are of no use to the new one."""
        saved = load_settings()
        if address := server_address(model):
            require_allowed(address, saved)
        else:
            ModelStore(paths.models_folder()).path(model)  # raises if the file is missing
        self.replies.stop()
        self.wake()
        self.readiness.stop()
        self.chat.wait_for_turn_to_end(LAST_WORDS_SECONDS)
        with self.sleeper.alone(Event()):
            self.runtime.use(model, saved.server)
            self.chat.drop_prompts()
            self.chat.model_turns.tokens_per_second = None
            self.training.apply()

    def status(self) -> Status:
        if self._counted[0] != (revision := self.memory.revision):
            self._counted = revision, len(browsing.browse(self.memory, Filter()))
        asleep = self.sleeper.progress
        backlog = Backlog(0, 0) if asleep else self.scheduler.backlog()
        return Status(
            model=self.runtime.model_name,
            remote_hosts=remote_hosts(self.settings),
            loading=self._loading,
            tokens_per_second=self.chat.model_turns.tokens_per_second,
            memories=self._counted[1],
            sleep=asleep,
            backlog=backlog.tasks,
            backlog_seconds=backlog.seconds,
            waiting=self.scheduler.waiting_for(),
            sleep_failure=self.scheduler.failure,
            chore=self.eraser.progress or self.imports.progress,
            backup_failure=self.maintenance.backup_failure,
            ringing=self.alarm.ringing(),
            missing_folders=tuple(folder.path for folder in self.watching.listed() if folder.trouble),
            unread=len(self.memory.cached(unread_titles)),
        )

    def warm_up(self) -> None:
        try:
            self._loading = "Loading memory"
            self.memory.load_index()
            self.runtime.warm_up()
        finally:
            self._loading = None

    def is_busy(self) -> bool:
        return bool(self.replies or self.sleeps or self.imports.progress)

    def wake(self, sleeps: CancelScope | None = None) -> None:
        """Ends idle sleep, training, a scheduled prompt, and the sleeps of one front end or, by default, of all."""
        self.scheduler.wake()
        (self.sleeps if sleeps is None else sleeps).stop()
        self._trainings.stop()
        self.scheduled.give_way()

    def new_sleep_context(self, stop: Event) -> SleepContext:
        return SleepContext(self.memory, self.runtime, self.eraser.expire, stop, self._trainings)

    def before_closing(self, callback: Callable[[], None]) -> None:
        """Has `close` call `callback` once, while the vault is still open."""
        self._before_closing.callback(callback)

    def close(self) -> None:
        with self._closing:
            try:
                self._before_closing.close()
            finally:  # also if the wait for other processes is interrupted
                self._shut_down()

    def _shut_down(self) -> None:
        self.replies.stop()
        self.wake()
        self.readiness.stop()
        self.chat.wait_for_turn_to_end(LAST_WORDS_SECONDS)
        self.watching.close()
        self.runtime.close()
        self.scheduler.close()
        with suppress(VaultError):  # the next start finishes the purge
            list(self.eraser.purge())
        self.memory.close()
        self.chat.close()
        self.eraser.drop_plan()

    def _drop_model_state(self) -> None:
        self.readiness.stop()
        self.client_chats.conversations.release()
        self.chat.reset()
        self.runtime.wipe()
        self.training.apply()

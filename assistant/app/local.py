"""The assistant of a front end whose calls run in the process that holds the vault."""

from typing import Self

from assistant.app.brief import Briefs
from assistant.app.chat import ChatControls
from assistant.app.core import Core
from assistant.app.forgetting import ForgettingControls
from assistant.app.interface import Assistant
from assistant.app.memory import MemoryControls
from assistant.app.sleep import SleepControls
from assistant.base.settings import Settings
from assistant.chat.events import Status
from assistant.learning.controls import LearningControls
from assistant.sharing.access import ClientAccess
from assistant.sharing.clients import Clients
from assistant.tools.servers.controls import ToolControls
from assistant.vault import drafts
from assistant.vault.drafts import Draft
from storage.keys import Secret


class LocalAssistant(Assistant):
    """One front end's view of the shared `Core`, with its own replies, sleeps and private conversations."""

    chat: ChatControls
    sleep: SleepControls

    def __init__(self, core: Core) -> None:
        self.core = core
        self.is_attached = False
        self.opened_with_recovery_code = core.opened_with_recovery_code
        self.sleep = SleepControls(core)
        self.chat = ChatControls(core, self.sleep.wake)
        self.memory = MemoryControls(core)
        self.forgetting = ForgettingControls(core)
        self.reminders = core.alarm
        self.brief = Briefs(core)
        self.tools = ToolControls(core.memory)
        self.learning = LearningControls(core.memory, core.runtime, core.settings.learning, core.chat.drop_prompts)
        self.training = core.training
        self.imports = core.imports
        self.watching = core.watching
        self.vault = core.maintenance
        self.clients = Clients(core.memory)
        self.access = ClientAccess(core.memory, core.runtime, core.client_chats)

    @classmethod
    def open(cls, settings: Settings, secret: Secret) -> Self:
        """Opens the vault for this process alone. Front ends use `Opening`, which also lets others attach."""
        return cls(Core(settings, secret))

    def status(self) -> Status:
        return self.core.status()

    def seal(self, draft: Draft) -> bytes:
        with self.core.memory.vault() as vault:
            return drafts.seal(draft, vault.keys)

    def unseal(self, box: bytes) -> Draft | None:
        with self.core.memory.vault() as vault:
            return drafts.unseal(box, vault.keys)

    def leave(self) -> None:
        """Ends all that this front end began, and leaves the vault open for the others."""
        self.chat.leave()
        self.sleep.stop()

    def close(self) -> None:
        self.chat.stop()
        self.core.close()

    def sleep_and_close(self, minutes: float) -> None:
        try:
            self.sleep.wake()
            if minutes and self.core.scheduler.may_sleep() and self.core.scheduler.backlog().tasks:
                list(self.sleep.run(minutes))
        finally:
            self.close()

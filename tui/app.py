"""The Textual app: the way from launch to the chat, and what holds for every screen.

It imports only what the first frame needs.
"""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from rich.text import Text
from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.theme import Theme
from textual.worker import WorkerFailed

from assistant import EXPECTED_ERRORS, ModelSetup, Opening, Permit, Settings, has_vault, load_settings, save_setting
from tui.actions import ACTIONS
from tui.background import attempt, result_of
from tui.failures import crash_report, failure
from tui.idle_clock import IdleClock
from tui.keymap import keymap
from tui.screens.secret import SecretScreen
from tui.screens.welcome import WelcomeScreen
from tui.theme import DORMOUSE, require_theme

if TYPE_CHECKING:
    from assistant import Assistant, Draft
    from tui.screens.chat import ChatScreen

# Loading holds the GIL, so it leaves the first frame this long.
FIRST_FRAME_SECONDS = 0.2
LOCK_POLL_SECONDS = 0.25


class DormouseApp(App[None]):
    TITLE = "Dormouse"
    CSS_PATH = "app.tcss"

    def __init__(self, settings: Settings, passphrase: str | None = None) -> None:
        super().__init__()
        self.assistant: Assistant | None = None
        self._settings = settings
        self._passphrase = passphrase
        self._keys = keymap(settings.keys)
        self._idle = IdleClock(settings.lock.after_minutes)
        self._locking: Assistant | None = None  # one that is hidden, and finishing its sleep
        self._permit: Permit | None = None
        self._opening: Opening | None = None
        self._chat: ChatScreen | None = None
        for key in self._keys["lock"]:
            self._bindings.bind(key, "lock", show=False, priority=True)
        self.register_theme(DORMOUSE)
        require_theme(settings.theme)
        self.theme = settings.theme

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._save_theme)
        self.run_worker(self._lead_to_chat())
        self.set_interval(LOCK_POLL_SECONDS, self._lock_if_told)
        if self._settings.lock.after_minutes:
            self.set_interval(1, self._lock_if_idle)

    def on_unmount(self) -> None:
        for holder in (self.assistant, self._locking, self._opening):
            if holder:
                holder.close()

    async def on_event(self, event: events.Event) -> None:
        if self.assistant and isinstance(event, events.Key | events.Paste | events.MouseDown):
            if self._lock_if_idle():  # after a suspend, a key can come before the timer
                return
            self._idle.restart()
            self.assistant.sleep.wake()
        await super().on_event(event)

    def action_lock(self, sleep_minutes: float = 0) -> None:
        if self.assistant and (chat := self._chat):
            self._locking, self.assistant, self._chat = self.assistant, None, None
            self.run_worker(self._lock(self._locking, chat.take_draft(), sleep_minutes))

    async def action_quit(self) -> None:
        """The chat may have something to offer first. Anywhere else, as at a second press, it quits at once."""
        if self.screen is self._chat:
            self._chat.action_run("quit")
        else:
            self.exit()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is (chat := self._chat):
            for action in ACTIONS.values():
                yield SystemCommand(action.name.capitalize(), action.about, partial(chat.action_run, action.name))
        else:
            yield SystemCommand("Quit", ACTIONS["quit"].about, self.exit)

    async def _lead_to_chat(self) -> None:
        passphrase, self._passphrase = self._passphrase, None
        setup = ModelSetup.of(self._settings)
        if is_new := not has_vault():
            await self.push_screen_wait(WelcomeScreen())
        if is_new or not setup.is_ready(self._settings.model):
            from tui import first_run

            passphrase = await first_run.set_up_vault(self, passphrase) if is_new else passphrase
            model = await first_run.choose_model(self, setup, self._settings.model, is_new)
            self._settings = msgspec.structs.replace(self._settings, model=model)
        await self._unlock(passphrase, at_launch=True)

    async def _unlock(
        self, passphrase: str | None = None, sealed_draft: bytes | None = None, *, at_launch: bool = False
    ) -> None:
        """After a lock the models are not loaded ahead, since the user may be away for long."""

        def opened(secret: str) -> "Assistant":
            if locking := self._locking:
                locking.close()
            permit = Permit()
            assistant = opening.unlock(secret, permit)
            self._permit = permit
            return assistant

        if not at_launch:
            self._reload_settings()
        opening = self._opening = Opening(self._settings, partial(self.notify, severity="warning", markup=False))
        if at_launch:
            self.set_timer(FIRST_FRAME_SECONDS, opening.begin_loading)
        assistant = await self.push_screen_wait(SecretScreen("The vault is locked.", opened, passphrase))
        assert assistant
        self.assistant, self._opening = assistant, None
        self._idle.restart()
        draft = assistant.unseal(sealed_draft) if sealed_draft else None
        from tui.screens.chat import ChatScreen

        self._chat = ChatScreen(assistant, self._keys, draft)
        await self.push_screen(self._chat)

    def _reload_settings(self) -> None:
        try:
            self._settings = load_settings()
        except EXPECTED_ERRORS as error:
            self.notify(failure(error), severity="error", markup=False)

    async def _lock(self, assistant: "Assistant", draft: "Draft", sleep_minutes: float) -> None:
        """The screen goes first, since sealing the draft may have to wait for the vault."""
        assistant.chat.stop()
        with self.batch_update():
            while len(self.screen_stack) > 1:
                await self.pop_screen()
            self.clear_notifications()
            self._clipboard = ""
        self.run_worker(self._unlock(sealed_draft=await result_of(assistant.seal, draft)))
        attempt(self, self._finish_locking(assistant, sleep_minutes))

    async def _finish_locking(self, assistant: "Assistant", sleep_minutes: float) -> None:
        try:
            await result_of(assistant.sleep_and_close, sleep_minutes)
        except EXPECTED_ERRORS:
            if self._permit:  # otherwise `dormouse lock` has cut the sleep short
                raise
        finally:
            if self._locking is assistant and self.is_running:
                self._locking = None

    def _lock_if_told(self) -> None:
        """Obeys `dormouse lock`. The app closes its assistant itself, since the draft has to be sealed first."""
        if not (self._permit and self._permit.is_withdrawn):
            return
        if self.assistant:
            self.action_lock()
        elif self._locking and isinstance(self.screen, SecretScreen):  # it may be finishing its sleep
            self._permit = None
            attempt(self, result_of(self._locking.close))

    def _lock_if_idle(self) -> bool:
        if (chat := self._chat) and chat.replying:
            self._idle.restart()
        if is_due := self._idle.has_run_out:
            self.action_lock(self._settings.lock.sleep_minutes)
        return is_due

    def _save_theme(self, theme: Theme) -> None:
        if theme.name != self._settings.theme:
            self._settings = msgspec.structs.replace(self._settings, theme=theme.name)
            try:
                save_setting("theme", theme.name)
            except EXPECTED_ERRORS as error:
                self.notify(failure(error), severity="error", markup=False)

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own report prints local variables, and with them passphrases and memories."""
        cause = error.error if isinstance(error, WorkerFailed) else error
        report = failure(cause) if isinstance(cause, EXPECTED_ERRORS) else crash_report(cause)
        super()._handle_exception(_Report(report))


class _Report(Exception):
    def __rich__(self) -> Text:
        return Text(str(self))

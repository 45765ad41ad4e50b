"""The Textual app: the way from launch to the chat, and what holds for every screen."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import msgspec
from rich.text import Text
from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.theme import Theme
from textual.worker import WorkerFailed

from assistant import EXPECTED_ERRORS, Assistant, InputError, ModelSetup, Settings, save_setting
from tui.actions import ACTIONS
from tui.keymap import keymap
from tui.screens.chat import ChatScreen
from tui.screens.model import ModelScreen
from tui.screens.passphrase import PassphraseScreen
from tui.screens.recovery_code import RecoveryCodeScreen
from tui.screens.unlock import UnlockScreen
from tui.screens.welcome import WelcomeScreen
from tui.theme import DORMOUSE
from tui.wording import crash_report, failure


class DormouseApp(App[None]):
    TITLE = "Dormouse"
    CSS_PATH = "app.tcss"

    def __init__(self, settings: Settings, passphrase: str | None = None) -> None:
        super().__init__()
        self.assistant: Assistant | None = None
        self._settings = settings
        self._passphrase = passphrase
        self._keys = keymap(settings.keys)
        self.register_theme(DORMOUSE)
        if settings.theme not in self.available_themes:
            choices = ", ".join(sorted(self.available_themes))
            raise InputError(f"config.toml names the theme {settings.theme!r}. The choices are: {choices}.")
        self.theme = settings.theme

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._save_theme)
        self.run_worker(self._lead_to_chat())

    def on_unmount(self) -> None:
        if self.assistant:
            self.assistant.close()

    async def on_event(self, event: events.Event) -> None:
        if self.assistant and isinstance(event, events.Key | events.Paste | events.MouseDown):
            self.assistant.wake()
        await super().on_event(event)

    async def action_quit(self) -> None:
        """The chat may have something to offer first. Anywhere else, as at a second press, it quits at once."""
        if isinstance(self.screen, ChatScreen):
            self.screen.action_run("quit")
        else:
            self.exit()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, ChatScreen):
            for action in ACTIONS.values():
                yield SystemCommand(action.name.capitalize(), action.about, partial(screen.action_run, action.name))
        else:
            yield SystemCommand("Quit", ACTIONS["quit"].about, self.exit)

    async def _lead_to_chat(self) -> None:
        passphrase, self._passphrase = self._passphrase, None
        first_run = not Assistant.has_vault()
        if first_run:
            await self.push_screen_wait(WelcomeScreen())
            passphrase = passphrase or await self.push_screen_wait(PassphraseScreen())
            await self.push_screen_wait(RecoveryCodeScreen(passphrase))
        setup = ModelSetup(self._settings.embedder)
        if first_run or not setup.is_ready(self._settings.model):
            model = await self.push_screen_wait(ModelScreen(setup, self._settings.model, first_run))
            self._settings = msgspec.structs.replace(self._settings, model=model)
        self.assistant = await self.push_screen_wait(UnlockScreen(self._settings, passphrase))
        await self.push_screen(ChatScreen(self.assistant, self._keys))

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

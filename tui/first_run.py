"""The screens that come before the first unlocking. The app imports them only when they are needed."""

from functools import partial

from textual.app import App

from assistant import ModelSetup, create_vault, weakness_of
from tui.screens.model import ModelScreen
from tui.screens.passphrase import PassphraseScreen
from tui.screens.recovery_code import RecoveryCodeScreen


async def set_up_vault(app: App[None], passphrase: str | None) -> str:
    """Returns its passphrase."""
    if passphrase and (weakness := weakness_of(passphrase)):
        app.notify(weakness, severity="warning", markup=False)
    passphrase = passphrase or await app.push_screen_wait(PassphraseScreen("1 of 3 · Passphrase"))
    assert passphrase
    create = partial(create_vault, passphrase)
    await app.push_screen_wait(RecoveryCodeScreen("2 of 3 · Recovery code", create))
    return passphrase


async def choose_model(app: App[None], setup: ModelSetup, configured: str, first_run: bool) -> str | None:
    title = "3 of 3 · Model" if first_run else "Model"
    return await app.push_screen_wait(ModelScreen(setup, configured, title, at_once=not first_run))

"""The app's ways of looking after the vault. Each is awaited from a worker, and returns what to tell the user."""

from typing import Any

from textual.app import App

from assistant import VaultPart, load_settings, remove_from_keyring
from tui.background import result_of
from tui.paths import absolute
from tui.screens.choice import ChoiceDialog
from tui.screens.passphrase import PassphraseScreen
from tui.screens.recovery_code import RecoveryCodeScreen
from tui.screens.secret import SecretScreen
from tui.screens.text_entry import TextEntryDialog
from tui.wording import OLD_BACKUPS, backup_outcome


async def change_passphrase(app: App[Any], vault: VaultPart) -> list[str]:
    """Whoever sits at an unlocked app must not be able to shut its owner out."""

    def verified(secret: str) -> bool:
        vault.verify(secret)
        return True

    asked = SecretScreen("To change the passphrase, first give the present one.", verified, optional=True)
    return await set_passphrase(app, vault) if await app.push_screen_wait(asked) else []


async def set_passphrase(app: App[Any], vault: VaultPart) -> list[str]:
    told: list[str] = []
    if not (passphrase := await app.push_screen_wait(PassphraseScreen("New passphrase", optional=True))):
        return told

    def adopt(code: str) -> None:
        told.extend(["The passphrase is changed.", *vault.change_passphrase(passphrase, code)])

    if await app.push_screen_wait(RecoveryCodeScreen("New recovery code", adopt, optional=True)):
        offer = ChoiceDialog(f"{OLD_BACKUPS} Make a new one now?", no="Not now", yes="Back up")
        if await app.push_screen_wait(offer) == "yes":
            told += await back_up(app, vault)
    return told


async def back_up(app: App[Any], vault: VaultPart) -> list[str]:
    asked = TextEntryDialog("Back up into this folder (best on another disk)", vault.backup_folder())
    folder = await app.push_screen_wait(asked)
    return [backup_outcome(await result_of(vault.back_up, absolute(f"{folder}/")))] if folder else []


async def toggle_keyring(app: App[Any], vault: VaultPart) -> list[str]:
    def kept(secret: str) -> list[str]:
        vault.keep_in_keyring(secret)
        return ["The system's keyring has the passphrase. /keyring takes it out again."]

    if load_settings().keyring:
        await result_of(remove_from_keyring)
        return ["The keyring no longer has the passphrase."]
    intro = "With the passphrase in the system's keyring, Dormouse starts without asking, for whoever uses your login."
    return await app.push_screen_wait(SecretScreen(intro, kept, optional=True)) or []

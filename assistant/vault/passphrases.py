"""Rates a passphrase, makes a vault with it, and keeps it in the system's keyring."""

from assistant.base import paths
from assistant.base.errors import InputError
from assistant.base.settings import load_settings, save_setting
from assistant.base.system_keyring import SERVICE, system_keyring
from storage import founding

# zxcvbn's scale runs to 4, which means over ten billion guesses. zxcvbn reads no more than 72 characters.
STRONG, RATED_CHARACTERS = 4, 72


def usable(passphrase: str) -> str:
    if not passphrase:
        raise InputError("The passphrase cannot be empty.")
    return passphrase


def create_vault(passphrase: str, recovery_code: str | None = None) -> str:
    """Makes an empty vault, and returns its recovery code, which is not stored and cannot be shown again."""
    return founding.create_vault(paths.vault_folder(), usable(passphrase), recovery_code)


def weakness_of(passphrase: str) -> str | None:
    """Returns a warning if someone with a copy of the vault could hope to guess the passphrase, or else None."""
    from zxcvbn import zxcvbn

    rating = zxcvbn(usable(passphrase)[:RATED_CHARACTERS], user_inputs=[SERVICE])
    if rating["score"] >= STRONG:
        return None
    parts = ["That passphrase is weak.", rating["feedback"]["warning"], "Four or five unrelated words make a good one."]
    return " ".join(filter(None, parts))


def passphrase_from_keyring() -> str | None:
    """Returns the passphrase in the keyring, or None. The keyring is not even contacted unless the user opted in."""
    if not load_settings().keyring:
        return None
    with system_keyring() as keyring:
        passphrase: str | None = keyring.get_password(SERVICE, str(paths.vault_folder()))
    return passphrase


def keep_in_keyring(passphrase: str) -> None:
    with system_keyring() as keyring:
        keyring.set_password(SERVICE, str(paths.vault_folder()), passphrase)
    save_setting("keyring", True)


def remove_from_keyring() -> None:
    save_setting("keyring", False)
    with system_keyring() as keyring:
        if keyring.get_password(SERVICE, str(paths.vault_folder())) is not None:
            keyring.delete_password(SERVICE, str(paths.vault_folder()))

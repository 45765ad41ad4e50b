"""How the commands come by a passphrase: from the environment, the keyring or the terminal, in that order."""

import os
import sys
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

import click

from assistant import InputError, Opening, WrongPassphrase, load_settings, require_vault, short_name, weakness_of
from tui.commands.outputs import inform
from tui.passphrase import GivenSecrets, from_keyring

if TYPE_CHECKING:
    from assistant import Assistant

T = TypeVar("T")
STALE_KEYRING = "The passphrase in the keyring does not fit. `dormouse keyring on` stores the present one."


class NoTerminal(InputError):
    pass


def given() -> GivenSecrets:
    return click.get_current_context().ensure_object(GivenSecrets)


def open_assistant(*, to_chat: bool = False) -> "Assistant":
    with closing(Opening(load_settings(), inform, patient=True)) as opening:
        require_vault()
        if to_chat:
            opening.begin_loading()
        assistant = with_passphrase(opening.unlock)
    if to_chat and (wanted := os.environ.get("DORMOUSE_MODEL")) and assistant.is_attached:
        in_use = assistant.status().model
        if in_use != short_name(wanted):
            inform(f"Warning: another Dormouse holds the vault, so its model answers: {in_use}, and not {wanted}.")
    return assistant


def opened_with(secret: str, *, patient: bool = False) -> "Assistant":
    return Opening(load_settings(), inform, patient=patient).unlock(secret)


def open_if_possible() -> "Assistant | None":
    try:
        return open_assistant()
    except NoTerminal:
        return None


def with_passphrase(use: Callable[[str], T], prompt: str = "Passphrase") -> T:
    if passphrase := given().take_passphrase():
        return use(passphrase)
    if passphrase := from_keyring():
        try:
            return use(passphrase)
        except WrongPassphrase:
            inform(STALE_KEYRING)
    return use(ask_secret(prompt))


def choose_passphrase(from_a_script: str | None, variable: str) -> str:
    """A weak one gets a warning, and someone at a terminal gets the chance to think again."""
    while True:
        passphrase = from_a_script or ask_secret("New passphrase", variable, twice=True)
        if not (weakness := weakness_of(passphrase)):
            return passphrase
        inform(f"Warning: {weakness}")
        if from_a_script or click.confirm("Use it all the same?", err=True):
            return passphrase


def ask_secret(
    prompt: str, variables: str = "DORMOUSE_PASSPHRASE or DORMOUSE_PASSPHRASE_COMMAND", *, twice: bool = False
) -> str:
    # The prompt reads from the terminal itself, so it works while text is piped in.
    if not (sys.stdin.isatty() or sys.stderr.isatty()):
        raise NoTerminal(f"No terminal to ask for the {prompt.lower()}. Set {variables}.")
    return str(click.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))

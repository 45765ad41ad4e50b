"""How the commands come by a passphrase: from the environment, the keyring or the terminal, in that order."""

import sys
from collections.abc import Callable
from typing import TypeVar

import click

from assistant import Assistant, InputError, Opening, WrongPassphrase, load_settings, weakness_of
from tui.commands.outputs import inform
from tui.passphrase import GivenSecrets, from_keyring

T = TypeVar("T")


def given() -> GivenSecrets:
    return click.get_current_context().ensure_object(GivenSecrets)


def open_assistant(*, to_chat: bool = False) -> Assistant:
    opening = Opening(load_settings())
    Assistant.require_vault()
    if to_chat:
        opening.begin_loading()
    try:
        return with_passphrase(opening.unlock)
    except BaseException:
        opening.close()
        raise


def with_passphrase(use: Callable[[str], T], prompt: str = "Passphrase") -> T:
    if passphrase := given().take_passphrase():
        return use(passphrase)
    if passphrase := from_keyring():
        try:
            return use(passphrase)
        except WrongPassphrase:
            inform("The passphrase in the keyring does not fit. `dormouse keyring on` stores the present one.")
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
        raise InputError(f"No terminal to ask for the {prompt.lower()}. Set {variables}.")
    return str(click.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))

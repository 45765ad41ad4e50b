"""The passphrase, or a client's token, as scripts give it."""

import os
import subprocess

import click

from assistant import InputError, passphrase_from_keyring
from tui.printable import printable


class GivenSecrets:
    """Takes them out of the environment, which every child process would inherit."""

    def __init__(self) -> None:
        self._passphrase = os.environ.pop("DORMOUSE_PASSPHRASE", None)
        self._command = os.environ.pop("DORMOUSE_PASSPHRASE_COMMAND", None)
        self.new_passphrase = os.environ.pop("DORMOUSE_NEW_PASSPHRASE", None)
        self.present_passphrase = os.environ.pop("DORMOUSE_PRESENT_PASSPHRASE", None)
        self.token = os.environ.pop("DORMOUSE_TOKEN", "").strip() or None

    def take_passphrase(self) -> str | None:
        """Only once, so that it is not kept while the vault is locked."""
        passphrase, command = self._passphrase, self._command
        self._passphrase = self._command = None
        return passphrase or (_printed_by(command) if command else None)


def _printed_by(command: str) -> str:
    # Standard input may carry the user's text, which the command must not consume.
    done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise InputError(f"DORMOUSE_PASSPHRASE_COMMAND failed with exit status {done.returncode}.")
    lines = done.stdout.splitlines()
    if not lines or not lines[0]:
        raise InputError("DORMOUSE_PASSPHRASE_COMMAND printed no passphrase on its first line.")
    return os.fsdecode(lines[0])


def from_keyring() -> str | None:
    try:
        return passphrase_from_keyring()
    except InputError as error:
        click.echo(printable(f"Warning: {error}"), err=True)
        return None

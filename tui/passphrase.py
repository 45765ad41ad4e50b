"""The passphrase as scripts give it."""

import os
import subprocess

from assistant import InputError


def passphrase_from_environment() -> str | None:
    if passphrase := os.environ.get("DORMOUSE_PASSPHRASE"):
        return passphrase
    command = os.environ.get("DORMOUSE_PASSPHRASE_COMMAND")
    if not command:
        return None
    # Standard input may carry the user's text, which the command must not consume.
    done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise InputError(f"DORMOUSE_PASSPHRASE_COMMAND failed with exit status {done.returncode}.")
    lines = done.stdout.splitlines()
    if not lines or not lines[0]:
        raise InputError("DORMOUSE_PASSPHRASE_COMMAND printed no passphrase on its first line.")
    return os.fsdecode(lines[0])

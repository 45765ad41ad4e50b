"""Copies text to the system's clipboard."""

import os

import pyperclip


def copy_to_system(text: str) -> bool:
    """Copies `text`, and returns whether the clipboard is known to hold it."""
    if os.environ.get("SSH_CONNECTION"):  # this machine's clipboard is not the user's
        return False
    try:
        pyperclip.copy(text)
        return pyperclip.paste().splitlines() == text.splitlines()  # the system's program can fail unnoticed
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False

"""Checks text that is to be stored, and shortens text to one line."""

from assistant.base.errors import InputError

LONGEST_TEXT = 1_000_000


def checked(text: str) -> str:
    """Returns `text` if it can be stored, and raises InputError otherwise."""
    if not text.strip():
        raise InputError("There is no text.")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The text is longer than the limit of {LONGEST_TEXT:,} characters. Split it up.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError("The text is not valid UTF-8.") from error
    return text


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(text.split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"

"""What went wrong, in words for the user."""

import traceback

from tui.printable import printable


def failure(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return printable(f"{error.strerror}: {error.filename}" if error.filename else error.strerror)
    return printable(str(error))


def crash_report(error: BaseException) -> str:
    """Where it happened, and nothing else: variables and the error's own message can hold secrets."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{frames}{type(error).__name__}\n\nDormouse has a bug, and stopped. All that it had saved is safe."

"""What went wrong, in words for the user."""

from assistant import note_crash
from tui.printable import printable


def failure(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return printable(f"{error.strerror}: {error.filename}" if error.filename else error.strerror)
    return printable(str(error))


def crash_report(error: BaseException) -> str:
    """Logs a bug, and says where it struck. Variables and the error's message are left out: they can hold secrets."""
    crash = note_crash(error)
    ending = "Dormouse has a bug, and stopped. All that it had saved is safe. `dormouse doctor` shows this again."
    return "\n".join([*(f"  {frame}" for frame in crash.frames), crash.error, "", ending])

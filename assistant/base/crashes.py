"""Logs where bugs struck, for `dormouse doctor`. Error messages and values are left out: they could quote a memory."""

import traceback
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec
from msgspec import Struct

from assistant.base import paths
from assistant.base.clock import now
from storage import files
from storage.records import Time

KEPT, INNERMOST_FRAMES = 10, 40
_writing = Lock()


class CrashFrame(Struct, frozen=True):
    file: str  # as it is imported, without the folders above, which may name the user
    line: int
    function: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} in {self.function}"


class Crash(Struct, frozen=True):
    at: Time
    error: str  # the name of the exception's type
    frames: tuple[CrashFrame, ...]  # the innermost last


def note_crash(error: BaseException) -> Crash:
    """Adds an unexpected error to the log. A log that cannot be written is passed over, so as not to hide the error."""
    frames = tuple(
        CrashFrame(_file_of(frame.f_code.co_filename, frame.f_globals.get("__package__")), line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    )
    crash = Crash(now(), type(error).__name__, frames[-INNERMOST_FRAMES:])
    with _writing, suppress(OSError):
        # A bug in a job that runs every second must not push the others out.
        others = [old for old in crashes() if (old.error, old.frames) != (crash.error, crash.frames)]
        files.make_folder(paths.crash_log().parent)
        files.write(paths.crash_log(), [msgspec.json.encode([*others, crash][-KEPT:])])
    return crash


def crashes() -> list[Crash]:
    """Lists the logged crashes, oldest first."""
    try:
        return msgspec.json.decode(paths.crash_log().read_bytes(), type=list[Crash])
    except (OSError, msgspec.DecodeError):
        return []


def _file_of(path: str, package: str | None) -> str:
    return "/".join([*filter(None, (package or "").split(".")), Path(path).name])

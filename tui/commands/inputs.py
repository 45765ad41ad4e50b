"""What the commands read: text, paths and batches."""

import math
import os
import sys
from collections.abc import Callable
from threading import Timer
from typing import TYPE_CHECKING, Any

import click

from assistant import LONGEST_TEXT, BatchLine, InputError, read_batch
from tui.commands.outputs import emit_json, inform
from tui.paths import absolute

if TYPE_CHECKING:
    from assistant import Assistant

QUIET_SECONDS = 1.0
WAITING = "Waiting for standard input to end."

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
batch_option = click.option("--batch", is_flag=True, help="Answer each JSON line of standard input. Needs --json.")
text_argument = click.argument("words", nargs=-1, metavar="[TEXT]")


class Minutes(click.FloatRange):
    def __init__(self, most: int) -> None:
        super().__init__(0, most, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(minutes := super().convert(value, param, ctx)):  # it passes every comparison
            self.fail(f"{value} is not a number.", param, ctx)
        return minutes


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def piped_text() -> str:
    """Reads just past the limit, so that endless input is refused quickly."""
    notice = f"{WAITING} If there is none, run the command with `< {os.devnull}`."
    return "" if sys.stdin.isatty() else _read_pipe(LONGEST_TEXT + 1, notice)


def _read_pipe(size: int, notice: str) -> str:
    """Reads standard input, and shows `notice` if that takes long.

    It never gives up, since a pipe that will stay empty looks the same as one from a slow command.
    """
    timer = Timer(QUIET_SECONDS, inform, [notice])
    timer.start()
    try:
        return sys.stdin.read(size)
    finally:
        timer.cancel()


def is_pipe(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH110, PTH112, PTH113


def is_of_this_process(whole_path: str) -> bool:
    return whole_path.startswith(("/dev/std", "/dev/fd/", "/proc/self/"))


def path_for(assistant: "Assistant", path: str) -> str:
    """As the process that holds the vault has to be told it."""
    if is_of_this_process(whole := absolute(path)) and assistant.is_attached:
        raise InputError(f"Another Dormouse holds the vault, and cannot read this one's {path}. Save it to a file.")
    return whole


def text_from(words: tuple[str, ...]) -> str:
    """The argument, or standard input if that is absent or `-`."""
    if words and words != ("-",):
        text = " ".join(words)
    elif sys.stdin.isatty():
        inform("Type the text, then press Ctrl+D (Ctrl+Z on Windows).")
        text = sys.stdin.read(LONGEST_TEXT + 2).removesuffix("\n")
    else:
        text = _read_pipe(LONGEST_TEXT + 2, WAITING).removesuffix("\n")
    if not text.strip():
        raise click.UsageError("Give some text, as an argument or on standard input.")
    return text


def require_batch_usage(words: tuple[str, ...], as_json: bool) -> None:
    if words or not as_json:
        raise click.UsageError("--batch goes with --json, and reads its texts from standard input.")


def run_batch(answer: Callable[[BatchLine], Any]) -> None:
    failures = 0
    for line in read_batch(sys.stdin):
        if isinstance(line, InputError):
            failures += 1
            inform(f"Error: {line}")
            emit_json({"error": str(line)})
        else:
            emit_json(answer(line))
    if failures:
        raise click.exceptions.Exit(1)

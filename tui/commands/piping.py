"""Lets the process that holds the vault read a pipe that only this process has, such as /dev/stdin."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from assistant import InputError
from tui.commands.inputs import is_of_this_process
from tui.paths import absolute

if TYPE_CHECKING:
    from assistant import Assistant


@contextmanager
def within_reach(assistant: "Assistant", path: str) -> Iterator[str]:
    """Provides a path at which the holder can read `path`. A named pipe passes the bytes on, so none touch the disk."""
    whole = Path(absolute(path))
    if not (assistant.is_attached and is_of_this_process(str(whole))):
        yield absolute(path)
    elif whole.resolve().is_file() and not is_of_this_process(str(whole.resolve())):
        yield str(whole.resolve())
    else:
        source = os.open(whole, os.O_RDONLY)
        with tempfile.TemporaryDirectory() as folder:
            os.mkfifo(pipe := Path(folder, whole.name), 0o600)
            Thread(target=_pass_on, args=[source, pipe], daemon=True).start()
            try:
                yield str(pipe)
            except InputError as error:
                raise InputError(str(error).replace(str(pipe), path)) from error


def _pass_on(source: int, pipe: Path) -> None:
    # The holder hangs up at a bad line, and reports that itself.
    with suppress(BrokenPipeError), open(source, "rb", buffering=0) as reader, pipe.open("wb") as writer:
        shutil.copyfileobj(reader, writer)

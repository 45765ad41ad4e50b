"""The app as a process in a terminal: its first frame, and what it costs when left alone. Not for Windows."""

import os
import select
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

import psutil

from benchmarks.harness import PASSPHRASE, new_vault
from benchmarks.speed.dormouse import DORMOUSE

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("nothing here")
Empty().run()
"""
LAUNCHES, SETTLING_SECONDS, IDLE_SECONDS = 9, 15, 30
Watch = Callable[[str, float], None]


def first_frames() -> tuple[float, float]:
    """Median seconds from launch, for Dormouse and for an empty Textual app."""

    def seconds(command: list[str], text: str) -> float:
        launched = time.perf_counter()
        with _running(command) as (_, read_until):
            read_until(text, 60)
            return time.perf_counter() - launched

    with new_vault():
        empty = [sys.executable, "-c", EMPTY_APP]
        pairs = [(seconds(DORMOUSE, "The vault is locked"), seconds(empty, "nothing here")) for _ in range(LAUNCHES)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    return ours, theirs


def idle_share() -> float:
    """Of one core, in the chat of a new vault with all models loaded."""
    with new_vault(), _running(DORMOUSE, DORMOUSE_PASSPHRASE=PASSPHRASE) as (process, read_until):
        read_until("awake", 120)
        read_until("", SETTLING_SECONDS)
        process.cpu_percent()
        read_until("", IDLE_SECONDS)
        return process.cpu_percent() / 100


@contextmanager
def _running(command: list[str], **variables: str) -> Iterator[tuple[psutil.Process, Watch]]:
    ours, theirs = os.openpty()

    def read_until(text: str, seconds: float) -> None:
        """With no text, for all of that time."""
        shown, deadline = b"", time.monotonic() + seconds
        while select.select([ours], [], [], max(deadline - time.monotonic(), 0))[0]:
            shown += os.read(ours, 65536)
            if text and text.encode() in shown:
                return
        if text:
            raise TimeoutError(f"The app never showed {text!r}.")

    environment = os.environ | {"TERM": "xterm-256color"} | variables
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            yield psutil.Process(process.pid), read_until
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)

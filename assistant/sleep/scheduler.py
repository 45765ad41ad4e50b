"""Starts sleep once the user has been idle for a while, and ends it at their next key."""

import logging
import time
from collections import deque
from collections.abc import Callable
from datetime import UTC
from threading import Event
from typing import Any

from assistant.errors import EXPECTED_ERRORS
from assistant.sleep.sleeper import Sleeper

LONGEST_POLL_SECONDS = 5.0


class SleepScheduler:
    def __init__(self, sleeper: Sleeper, idle_seconds: float, is_busy: Callable[[], bool], then: Callable[[], None]):
        """`then` runs after each sleep that was not interrupted."""
        self._sleeper = sleeper
        self._idle_seconds = idle_seconds
        self._is_busy = is_busy
        self._then = then
        self._active_at = time.time()
        self._woken = Event()
        self._scheduler: Any = None
        self.failure: str | None = None

    def start(self) -> None:
        from apscheduler.schedulers.background import BackgroundScheduler

        # It would log each poll that a running sleep makes it skip, and the text of any error.
        logging.getLogger("apscheduler").setLevel(logging.CRITICAL)
        self._scheduler = BackgroundScheduler(timezone=UTC)
        # Polling the wall clock survives a suspend, which a job set for a fixed time does not.
        seconds = min(LONGEST_POLL_SECONDS, self._idle_seconds / 2)
        self._scheduler.add_job(self._poll, "interval", seconds=seconds, coalesce=True, misfire_grace_time=None)
        self._scheduler.start()

    def wake(self) -> None:
        self._active_at = time.time()
        self._woken.set()
        self.failure = None

    def close(self) -> None:
        self.wake()
        if self._scheduler:
            self._scheduler.shutdown()
            self._scheduler = None

    def _poll(self) -> None:
        # Made before looking at the clock, so that a key pressed in between is not missed.
        woken = self._woken = Event()
        if self._is_busy():
            self._active_at = time.time()
        if self.failure or time.time() - self._active_at < self._idle_seconds or not self._sleeper.pending():
            return
        try:
            deque(self._sleeper.sleep(woken), maxlen=0)
            if not woken.is_set():
                self._then()
        except EXPECTED_ERRORS as error:
            self.failure = str(error)
        except Exception as error:  # noqa: BLE001 (a bug must show, but its message could quote a memory)
            self.failure = f"Sleep failed with an internal error ({type(error).__name__})."

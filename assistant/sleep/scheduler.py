"""Starts light sleep when the user is idle and deep sleep nightly, and ends either at the user's next key."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from threading import Event
from typing import Any

from assistant.base.clock import now
from assistant.base.crashes import note_crash
from assistant.base.errors import EXPECTED_ERRORS
from assistant.base.settings import SleepSettings
from assistant.sleep.conditions import Machine, night_has_passed
from assistant.sleep.sleeper import Backlog, Sleeper

LONGEST_POLL_SECONDS = 5.0


class SleepScheduler:
    def __init__(
        self, sleeper: Sleeper, settings: SleepSettings, is_busy: Callable[[], bool], then: Callable[[], None]
    ):
        """Takes `then`, a callback to run after each sleep that was not interrupted."""
        self._sleeper = sleeper
        self._settings = settings
        self._is_busy = is_busy
        self._then = then
        self._machine = Machine(settings)
        self._active_at = time.monotonic()
        self._woken = Event()
        self._scheduler: Any = None
        self._obstacle: str | None = None
        self.failure: str | None = None

    def start(self, chore: Callable[[], object], ring: Callable[[], object], answer: Callable[[], object]) -> None:
        """Starts polling for a chance to sleep, and starts three jobs.

        `chore` runs every minute, except during a sleep. `ring` runs every second, and waits for nothing.
        `answer` runs every few seconds, and may take long.
        """
        if self._scheduler:  # each app that attaches calls this again
            return
        from apscheduler.events import EVENT_JOB_ERROR
        from apscheduler.executors.pool import ThreadPoolExecutor
        from apscheduler.schedulers.background import BackgroundScheduler

        # APScheduler would log each poll that it skips during a sleep, and the text of any error.
        logging.getLogger("apscheduler").setLevel(logging.CRITICAL)
        # One thread, since psutil measures the load since the same thread last asked.
        executors = {name: ThreadPoolExecutor(1) for name in ("default", "alarm", "prompts")}
        defaults = {"coalesce": True, "misfire_grace_time": None}
        self._scheduler = BackgroundScheduler(timezone=UTC, executors=executors, job_defaults=defaults)
        # Polling catches up after a suspend, which a job set for a fixed time does not.
        seconds = min(LONGEST_POLL_SECONDS, self._settings.idle_minutes * 30)
        self._scheduler.add_job(self.poll, "interval", seconds=seconds)
        self._scheduler.add_job(chore, "interval", minutes=1)
        self._scheduler.add_job(ring, "interval", seconds=1, executor="alarm")
        self._scheduler.add_job(answer, "interval", seconds=LONGEST_POLL_SECONDS, executor="prompts")
        self._scheduler.add_listener(lambda event: _note_if_a_bug(event.exception), EVENT_JOB_ERROR)
        self._scheduler.start()

    def wake(self) -> None:
        """Ends any idle sleep, restarts the idle time and clears the last failure."""
        self._active_at = time.monotonic()
        self._woken.set()
        self.failure = None

    def close(self) -> None:
        self.wake()
        if self._scheduler:
            self._scheduler.shutdown()
            self._scheduler = None

    def backlog(self) -> Backlog:
        self._survive_clock_change()
        return self._sleeper.pending(self._deep_is_due())

    def waiting_for(self) -> str:
        return self._obstacle or "when idle"

    def may_sleep(self) -> bool:
        return not self._obstacle

    def poll(self) -> None:
        # The event is made before looking at the clock, so that a key pressed in between is not missed.
        """Sleeps if the user is idle, work is pending and nothing stands in the way."""
        woken = self._woken = Event()
        self._obstacle = self._machine.reason_to_wait()
        if self._is_busy():
            self._active_at = time.monotonic()
        idle = time.monotonic() - self._active_at >= self._settings.idle_minutes * 60
        try:
            if idle and not (self.failure or self._obstacle) and self.backlog().tasks:
                self._sleep(woken)
        except EXPECTED_ERRORS as error:
            self.failure = str(error)
        except Exception as error:  # noqa: BLE001 (a bug must show, but its message could quote a memory)
            self.failure = f"Sleep failed with an internal error ({note_crash(error).error})."

    def _sleep(self, woken: Event) -> None:
        checked_at = time.monotonic()
        for _ in self._sleeper.sleep(woken, self._deep_is_due()):
            if time.monotonic() - checked_at > LONGEST_POLL_SECONDS:
                checked_at, self._obstacle = time.monotonic(), self._machine.reason_to_wait()
                if self._obstacle:
                    woken.set()
        if not woken.is_set():
            self._then()

    def _deep_is_due(self) -> bool:
        if hasattr(time, "tzset"):
            time.tzset()  # the machine may have travelled
        last = self._sleeper.last_deep_sleep()
        return night_has_passed(datetime.fromisoformat(last) if last else None, now(), self._settings.nightly_hour)

    def _survive_clock_change(self) -> None:
        """Reschedules the jobs if the clock was set back, since APScheduler would wait for their old times."""
        for job in self._scheduler.get_jobs() if self._scheduler else []:
            if job.next_run_time - now() > 2 * job.trigger.interval:
                job.modify(next_run_time=now())


def _note_if_a_bug(error: BaseException) -> None:
    if not isinstance(error, EXPECTED_ERRORS):
        note_crash(error)

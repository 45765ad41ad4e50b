"""When the app has been left alone for long enough to lock."""

import time


class IdleClock:
    def __init__(self, minutes: float | None) -> None:
        self._seconds = minutes and minutes * 60
        self.restart()

    def restart(self) -> None:
        self._started = time.time(), time.monotonic()

    @property
    def has_run_out(self) -> bool:
        # Only the wall clock runs during a suspend, and only the other one cannot be set back.
        idle = max(time.time() - self._started[0], time.monotonic() - self._started[1])
        return bool(self._seconds and idle >= self._seconds)

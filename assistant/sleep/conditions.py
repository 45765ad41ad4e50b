"""Decides when sleep is due, and when it should wait."""

import time
from contextlib import suppress
from datetime import datetime, timedelta

import psutil

from assistant.base.settings import SleepSettings

LEAST_SECONDS = 0.1


def night_has_passed(last_deep_sleep: datetime | None, now: datetime, hour: int) -> bool:
    """Whether the local clock has shown `hour` since the last deep sleep.

    Wall times are compared, so an hour skipped in spring counts.
    """
    if last_deep_sleep is None or last_deep_sleep > now:  # or the clock was wrong, and has been set back
        return True
    wall, last = (moment.astimezone().replace(tzinfo=None) for moment in (now, last_deep_sleep))
    latest_night = wall.replace(hour=hour, minute=0, second=0, microsecond=0)
    return last < (latest_night if latest_night <= wall else latest_night - timedelta(days=1))


class Machine:
    """Watches the battery and the processor's load."""

    def __init__(self, settings: SleepSettings) -> None:
        self._settings = settings
        self._looked_at, self._used = time.monotonic(), _own_cpu_seconds()

    def reason_to_wait(self) -> str | None:
        """Returns why sleep should wait, or None. Only other programs' load since the last call counts."""
        looked_at, used = time.monotonic(), _own_cpu_seconds()
        cores = (used - self._used) / max(looked_at - self._looked_at, LEAST_SECONDS)
        self._looked_at, self._used = looked_at, used
        load = psutil.cpu_percent() - 100 * cores / (psutil.cpu_count() or 1)
        battery = psutil.sensors_battery() if hasattr(psutil, "sensors_battery") else None
        if battery and battery.power_plugged is False and not self._settings.on_battery:
            return "on battery"
        return "machine busy" if load > self._settings.busy_percent else None


def _own_cpu_seconds() -> float:
    """Returns the CPU time of this process and its children, since training runs in a child."""
    seconds, own = 0.0, psutil.Process()
    for process in (own, *own.children()):
        with suppress(psutil.Error):
            used = process.cpu_times()
            seconds += used.user + used.system + used.children_user + used.children_system
    return seconds

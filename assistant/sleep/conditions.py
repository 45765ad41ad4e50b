"""When sleep is due, and when it should wait."""

from datetime import datetime, timedelta

import psutil

from assistant.settings import SleepSettings


def night_has_passed(last_deep_sleep: datetime | None, now: datetime, hour: int) -> bool:
    """Whether the local clock has shown `hour` since. Wall times are compared, so an hour skipped in spring counts."""
    if last_deep_sleep is None or last_deep_sleep > now:  # or the clock was wrong, and has been set back
        return True
    wall, last = (time.astimezone().replace(tzinfo=None) for time in (now, last_deep_sleep))
    latest_night = wall.replace(hour=hour, minute=0, second=0, microsecond=0)
    return last < (latest_night if latest_night <= wall else latest_night - timedelta(days=1))


class Machine:
    def __init__(self, settings: SleepSettings) -> None:
        self._settings = settings
        self._process = psutil.Process()

    def reason_to_wait(self) -> str | None:
        """The load is that of other programs, since the last call."""
        load = psutil.cpu_percent() - self._process.cpu_percent() / (psutil.cpu_count() or 1)
        battery = psutil.sensors_battery() if hasattr(psutil, "sensors_battery") else None
        if battery and battery.power_plugged is False and not self._settings.on_battery:
            return "on battery"
        return "machine busy" if load > self._settings.busy_percent else None

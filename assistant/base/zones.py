"""Time zones. The user's front end decides what "9:00" means, since the holder of the vault may run in another zone."""

import os
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_DAY, _HALF_A_YEAR = timedelta(days=1), timedelta(days=182)


class Zone:
    """A zone's clock. Every time that it returns has a fixed offset, so sums and comparisons go by elapsed time."""

    def __init__(self, name: str | None = None) -> None:
        """Takes a name from `local_zone_name`. Without a name that is known here, the zone is this process's own."""
        self.name = name
        self._rules = _rules_of(name) if name else None

    def local(self, moment: datetime) -> datetime:
        """Returns `moment` with the offset that the zone has then."""
        shown = moment.astimezone(self._rules)
        return shown.replace(tzinfo=timezone(shown.utcoffset() or timedelta()), fold=0)

    def wall_clock(self, moment: datetime) -> datetime:
        """Returns `moment` as the zone's clock shows it, without an offset."""
        return self.local(moment).replace(tzinfo=None)

    def moments_at(self, wall_clock: datetime) -> list[datetime]:
        """Lists the moments at which the clock shows a time, earliest first. The hour that autumn repeats has two.

        A time that spring skips is taken as if the clocks had not yet changed, so it is late and never early.
        """
        offsets = (self.local(wall_clock.replace(tzinfo=UTC) + shift).tzinfo for shift in (-_DAY, _DAY))
        before, after = (wall_clock.replace(tzinfo=offset) for offset in offsets)
        return sorted({moment for moment in (before, after) if self.wall_clock(moment) == wall_clock}) or [before]


LOCAL = Zone()


def local_zone_name() -> str:
    """Names this process's zone for another process: "Europe/London", or a rule as in the variable TZ."""
    import tzlocal

    now = datetime.now(UTC)
    try:
        name = os.environ.get("TZ", "").removeprefix(":") or tzlocal.get_localzone_name()
    except (KeyError, ValueError, OSError):  # the system's files name no zone, or disagree
        name = ""
    if name and _rules_of(name):
        named = Zone(name)
        if all(named.wall_clock(time) == LOCAL.wall_clock(time) for time in (now, now + _HALF_A_YEAR)):
            return name
    offset = f"{LOCAL.local(now):%z}"
    return f"UTC{'-' if offset[0] == '+' else '+'}{offset[1:3]}:{offset[3:5]}"  # TZ counts westwards


def _rules_of(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        from dateutil.tz import tzstr

        try:
            return tzstr(name, posix_offset=True)
        except (ValueError, TypeError):
            return None

"""A time to come: "Friday at 9", "in ten minutes", "every other Monday evening", "morgen um halb acht"."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, cast

from dateutil.relativedelta import SU, relativedelta
from msgspec.structs import replace as revised

from assistant.base.clock import YEARS
from assistant.base.recurrence import is_within_a_day, length_of, next_after
from assistant.base.zones import LOCAL, Zone
from assistant.language.locale import ENGLISH, Locale
from assistant.language.times.clock_times import (
    DAWN,
    Clock,
    Part,
    take_counted_clock,
    take_part,
    take_plain_clock,
    times_of_day,
)
from assistant.language.times.dates import in_next_week
from assistant.language.times.days import take_day
from assistant.language.times.delays import Delay, take_delay
from assistant.language.times.phrase import GAP, MONTH, WEEKDAY, Phrase
from assistant.language.times.series import Rhythm, take_end, take_rhythm
from assistant.language.times.words import in_plain_english
from storage.records import Repeat, Unit

LONGEST_PHRASE = 120
DAY, WEEK = timedelta(1), timedelta(7)


class Moment(NamedTuple):
    due: datetime  # a time that the clocks skip is kept as it was said, with the offset from before
    repeat: Repeat | None = None
    names_the_day: bool = True
    names_the_hour: bool = True


def day_of(text: str, today: date, backwards: bool = False, locale: Locale = ENGLISH) -> date | None:
    """Returns the day that `text` names, if it names one and nothing else."""
    for each in dict.fromkeys([locale, ENGLISH]) if len(text) <= LONGEST_PHRASE else ():
        with suppress(ValueError, OverflowError):
            phrase = Phrase(re.sub(r"(?<!from )\bnow$", "today", in_plain_english(text, each)), each == ENGLISH)
            day, delay = take_day(phrase, today, backwards), take_delay(phrase)
            if delay and not delay.is_by_the_clock and delay.says("in", "after", "before", "from", "from now", "ago"):
                day, delay = (day or today) + delay.length, None
            if day and not delay and phrase.is_used_up:
                return day
    return None


def moment_of(
    text: str, now: datetime, current: datetime | None = None, zone: Zone = LOCAL, locale: Locale = ENGLISH
) -> Moment | None:
    """Returns the time that `text` names, if it names one and nothing else. That may lie in the past.

    `current` is the time of the reminder that is being moved. A shift counts from it, and what is left unsaid is kept.
    """
    for each in dict.fromkeys([locale, ENGLISH]) if len(text) <= LONGEST_PHRASE else ():
        with suppress(ValueError, OverflowError, OSError):  # such as 25 o'clock
            phrase = Phrase(in_plain_english(text, each), each == ENGLISH, may_shift=bool(current))
            moment = _Calendar(now, current, zone).read(phrase)
            return moment if moment.due.year in YEARS else None
    return None


class _Said(NamedTuple):
    day: date | None
    delay: Delay | None
    clock: Clock | None
    part: Part | None

    @property
    def has_a_time(self) -> bool:
        return bool(self.clock or self.part)


@dataclass(frozen=True)
class _Calendar:
    """Works out a phrase. Each method raises ValueError for words that are not understood or do not go together."""

    now: datetime
    current: datetime | None
    zone: Zone

    @property
    def today(self) -> date:
        return self.zone.wall_clock(self.now).date()

    def read(self, phrase: Phrase) -> Moment:
        if self.current and phrase.has("from (?!now).+ to"):  # an old time and a new one, or a stretch?
            raise ValueError(phrase.said)
        if not (rhythm := take_rhythm(phrase)):
            return self._once(phrase, self._take_all(phrase))
        end = take_end(phrase)
        phrase.take("(?:starting |from )+now(?: on)?")
        moment = self._series(phrase, self._take_all(phrase), rhythm)
        if not (end and moment.repeat):
            return moment
        if (until := self._until(end, moment.due, rhythm, phrase.is_english)) < moment.due:
            raise ValueError(end)
        return moment._replace(repeat=revised(moment.repeat, until=until))

    def _take_all(self, phrase: Phrase) -> _Said:
        phrase.take("(?:the )?same time")
        day, clock, delay = take_day(phrase, self.today), take_counted_clock(phrase), take_delay(phrase)
        clock = clock or take_plain_clock(phrase, may_be_bare=not delay or delay.says("next"))
        said = _Said(day, delay, clock, take_part(phrase))
        if self.current and not delay and phrase.has("to|until"):  # "back to Monday"
            phrase.take("earlier|later", *["before$"] * (not phrase.is_english))
        if (day == self.today or (said.has_a_time and not day)) and not phrase.has(r"later \d+"):
            phrase.take("later")
        if not phrase.is_used_up or (said.clock and phrase.has(r"in \d+(?::\d+)?(?! [a-z]|[.\d])")):
            raise ValueError(phrase.text)
        return said

    def _once(self, phrase: Phrase, said: _Said) -> Moment:
        day, delay, clock, _ = said
        if not any(said):
            raise ValueError(phrase.said)
        if delay and delay.is_by_the_clock:
            if not any(said._replace(delay=None, day=None if day == self.today and delay.says("in") else day)):
                return Moment(self.zone.local(self._origin(delay) + delay.length))
            if not (clock and delay.says("before", "after")):  # as in "an hour before 3 tomorrow"
                raise ValueError(phrase.said)
            moment = self._once(phrase, said._replace(delay=None))
            return moment._replace(due=self.zone.local(moment.due + delay.length))
        days, times = self._days(phrase, said), self._times(phrase, said)
        if days[-1] - days[0] == WEEK:  # "Monday at 9", said on a Monday at noon, is not that evening
            times = times[:1]
        options = [option for each in days for offset in times for option in self._at(each, offset)]
        due = next((option for option in options if option > self.now), options[0])
        return Moment(due, None, names_the_day=bool(day or delay), names_the_hour=said.has_a_time)

    def _series(self, phrase: Phrase, said: _Said, rhythm: Rhythm) -> Moment:
        unit, delay, has_a_start = rhythm.unit, said.delay, phrase.has("starting|from")
        # "Every year on 3 May" needs no word for its start, and "every day on Friday" does.
        names_its_day = {
            "month": not phrase.has(f"{WEEKDAY}|{MONTH}"),
            "year": not phrase.has(WEEKDAY),
            "week": not rhythm.weekdays,
        }.get(unit, False)
        if not has_a_start and (delay or (said.day and not names_its_day)):
            raise ValueError(phrase.said)
        if is_within_a_day(unit):
            is_stretch = phrase.has(r"between|\d(?: [ap]m| oclock)? ?(?:to|-) ?\d+")
            if is_stretch or (any(said) and not has_a_start and (not said.clock or said.clock.hour)):
                raise ValueError(phrase.said)
            start = self._once(phrase, said).due if any(said) else self.now.replace(second=0, microsecond=0)
        elif (delay and delay.is_by_the_clock) or (said.clock and not said.clock.hour):
            raise ValueError(phrase.said)
        else:
            start = self._at(self._first_day(phrase, said, rhythm), self._times(phrase, said)[0])[0]
        repeat = Repeat(start, unit, rhythm.times, rhythm.weekdays, zone=self.zone.name)
        return Moment(next_after(repeat, self.now), repeat, names_the_hour=said.has_a_time or is_within_a_day(unit))

    def _first_day(self, phrase: Phrase, said: _Said, rhythm: Rhythm) -> date:
        if said.delay and said.delay.says("week") and (rhythm.weekdays or rhythm.unit == "day"):
            return in_next_week(0, self.today)
        if said.day and rhythm.unit == "month" and phrase.has("last day"):
            # Only a series that starts on a 31st finds the end of every month.
            return said.day if said.day.day == 31 else said.day + relativedelta(months=-1, day=31)
        if said.day or said.delay or (self.current and rhythm.unit != "day" and not rhythm.weekdays):
            return self._days(phrase, said)[0]
        return self.today

    def _until(self, end: dict[str, str], first: datetime, rhythm: Rhythm, is_english: bool) -> datetime:
        if end.get("rest"):
            return self._end_of(
                self.today + (relativedelta(weekday=SU) if end["rest"] == "week" else relativedelta(day=31))
            )
        if end.get("last"):
            last = replace(self, current=None).read(Phrase(end["last"], is_english))
            if last.repeat or not (last.names_the_day or is_within_a_day(rhythm.unit)):
                raise ValueError(end)
            return last.due if last.names_the_hour else self._end_of(self.zone.wall_clock(last.due).date())
        unit = cast(Unit, end["unit"])
        length = length_of(int(end["count"] or 1), unit)
        if is_within_a_day(rhythm.unit):
            return self.now + length
        if end["unit"] in ("second", "minute", "hour"):  # "every day for 2 hours" says how long the thing itself takes
            raise ValueError(end)
        return self._end_of(first.date() + length - DAY)

    def _origin(self, delay: Delay) -> datetime:
        """Returns the time from which a length is counted, when the phrase names none."""
        is_a_shift = delay.says("earlier", "later")
        if delay.says("from now", "ago", "next") or (delay.says("in") and not is_a_shift) or delay.words == {"to", GAP}:
            return self.now
        if self.current:
            return max(self.current, self.now) if delay.says("for", "during", "in") else self.current
        if delay.says("earlier", "before", "from") or (delay.says("after") and not delay.says(GAP)):
            raise ValueError(delay)
        return self.now

    def _times(self, phrase: Phrase, said: _Said) -> list[timedelta]:
        if said.clock and not said.clock.hour and not self.current and (said.day or said.delay):
            raise ValueError(phrase.said)  # "tomorrow at ten past"
        source = self.current or (self.now if phrase.has("same time") else None)
        shown = self.zone.wall_clock(source) if source else None
        kept = timedelta(hours=shown.hour, minutes=shown.minute) if shown else None
        return times_of_day(said.clock, said.part, kept, is_today=said.day == self.today)

    def _days(self, phrase: Phrase, said: _Said) -> list[date]:
        """Lists the days that may be meant, the likeliest first."""
        day, today = said.day, self.today
        if said.delay:
            return [self._shifted(phrase, said, said.delay)]
        is_last_night = self.zone.wall_clock(self.now).hour < DAWN and phrase.has("tonight" if day else "night")
        if is_last_night and said.clock and day in (None, today):
            return [today - DAY, today]
        if day:
            by_its_name = phrase.has(WEEKDAY) and not phrase.has(rf"next|week|{MONTH}|\d+th|the \d+|\d+[/-]\d+")
            return [today, day] if day == today + WEEK and by_its_name and said.has_a_time else [day]
        if self.current and self.current > self.now:
            return [self.zone.wall_clock(self.current).date()]
        return [today, today + DAY]

    def _shifted(self, phrase: Phrase, said: _Said, delay: Delay) -> date:
        if said.day:
            # "A week on Friday" and "2 days before Friday" count from the day. "Friday for 2 days" does not.
            is_in_weeks = phrase.has(r"\d+ week") and not delay.says("for", "during", "by", "later", "earlier")
            if delay.says("next") or not (is_in_weeks or delay.says("from", "before", "after")):
                raise ValueError(delay)
            return said.day + delay.length
        if said.has_a_time and delay.says("for", "during") and not delay.says("from now"):
            raise ValueError(delay)
        if self.current and delay.says("week"):
            return in_next_week(self.zone.wall_clock(self.current).weekday(), self.today)
        return self.zone.wall_clock(self._origin(delay)).date() + delay.length

    def _at(self, day: date, offset: timedelta) -> list[datetime]:
        return self.zone.moments_at(datetime.combine(day, time()) + offset)

    def _end_of(self, day: date) -> datetime:
        return self._at(day, timedelta(hours=23, minutes=59))[-1]

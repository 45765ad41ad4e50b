"""Puts the day's brief into words."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from assistant import one_line
from tui.printable import printable

if TYPE_CHECKING:
    from assistant import AgendaEntry, Brief

MOST_LINES, MOST_LEARNT, LINE_CHARACTERS = 6, 3, 100
NOTHING_TODAY = "Nothing is planned for today or tomorrow, and nothing is waiting."


def sections_of(brief: Brief) -> dict[str, list[str]]:
    """Returns the lines under each heading that has any. The question is left to the caller."""
    sections = {
        "Today": _first([_timed(entry) for entry in brief.agenda if entry.day == brief.day]),
        "Tomorrow": _first([_timed(entry) for entry in brief.agenda if entry.day > brief.day]),
        "Birthdays": _first([f"{_day(entry.day, brief.day)}: {entry.text}" for entry in brief.birthdays]),
        "To do": _first([item.text for item in brief.todos]),
        "Answers waiting": _first([conversation.title for conversation in brief.unread]),
        "Learnt in sleep": _first([fact.text for fact in brief.learnt], MOST_LEARNT),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def title_of(brief: Brief) -> str:
    return f"{brief.day:%A} {brief.day.day} {brief.day:%B}"


def _timed(entry: AgendaEntry) -> str:
    return f"{entry.time:%H:%M} {entry.text}" if entry.time else entry.text


def _day(day: date, today: date) -> str:
    return {0: "Today", 1: "Tomorrow"}.get((day - today).days, f"{day:%A}")


def _first(lines: Sequence[str], most: int = MOST_LINES) -> list[str]:
    rest = [f"and {len(lines) - most:,} more"] * (len(lines) > most)
    return [*(f"• {printable(one_line(line, LINE_CHARACTERS))}" for line in lines[:most]), *rest]

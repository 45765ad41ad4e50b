"""What the commands print. Results go to standard output, and all else to standard error."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import Any, TypeVar

import click
import msgspec

from assistant import Progress, Record, one_line
from tui.printable import printable
from tui.wording import day_of, label_of, source_label

T = TypeVar("T")
LISTED_CHARACTERS = 300
SECONDS_BETWEEN_LOG_LINES = 30


def emit(text: str, *, newline: bool = True) -> None:
    click.echo(printable(text), nl=newline)


def emit_json(value: Any) -> None:
    click.echo(msgspec.json.encode(value).decode())


def emit_all(items: Sequence[T], as_json: bool, line_of: Callable[[T], str], if_none: str) -> None:
    for item in items:
        if as_json:
            emit_json(item)
        else:
            emit(line_of(item))
    if not items:
        inform(if_none)


def inform(text: str) -> None:
    click.echo(printable(text), err=True)


def record_line(record: Record, excerpt: str | None = None) -> str:
    text = source_label(record) + one_line(excerpt or record.text, LISTED_CHARACTERS)
    return f"{record.id}  {day_of(record):>11}  {label_of(record):<11}  {text}"


def with_progress(events: Iterable[Progress | T]) -> list[T]:
    """Runs `events` to their end, showing their progress. Returns the other events."""
    results: list[T] = []
    with closing(_Meter()) as meter:
        for event in events:
            if isinstance(event, Progress):
                meter.show(event)
            else:
                results.append(event)
    return results


class _Meter:
    """A bar for each step on a terminal. In a log, a line for each step, and one now and then while it lasts."""

    def __init__(self) -> None:
        self._label: str | None = None
        self._bar: Any = None
        self._logged_at = 0.0

    def show(self, progress: Progress) -> None:
        is_new, self._label = progress.label != self._label, progress.label
        if is_new:
            self.close()
        if progress.total and sys.stderr.isatty():
            self._bar = _new_bar(progress) if self._bar is None else self._bar
            self._bar.total = progress.total
            self._bar.set_postfix_str(progress.detail, refresh=bool(progress.detail))
            self._bar.update(progress.done - self._bar.n)
        elif is_new or time.monotonic() - self._logged_at > SECONDS_BETWEEN_LOG_LINES:
            self._logged_at = time.monotonic()
            share = f"{progress.done / progress.total:.0%}" if progress.total else ""
            inform(" ".join(filter(None, [f"{progress.label}…", share, progress.detail])))

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def _new_bar(progress: Progress) -> Any:
    from tqdm import tqdm

    options: dict[str, Any] = {"unit": "B", "unit_scale": True} if progress.unit == "bytes" else {"unit": ""}
    if progress.detail:  # it holds a better estimate than the bar's own
        options["bar_format"] = "{l_bar}{bar:20}| {n}/{total}{postfix}"
    return tqdm(desc=printable(progress.label), total=progress.total, initial=progress.done, leave=False, **options)

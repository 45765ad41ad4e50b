"""What the commands print. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

import click
import msgspec

from assistant import Progress, Record, one_line
from tui.wording import day_of, label_of, printable

T = TypeVar("T")
LISTED_CHARACTERS = 300


def emit(text: str, *, newline: bool = True) -> None:
    click.echo(printable(text), nl=newline)


def emit_json(value: Any) -> None:
    click.echo(msgspec.json.encode(value).decode())


def inform(text: str) -> None:
    click.echo(printable(text), err=True)


def record_line(record: Record, excerpt: str | None = None) -> str:
    text = one_line(excerpt or record.text, LISTED_CHARACTERS)
    return f"{record.id}  {day_of(record):>11}  {label_of(record):<11}  {text}"


def with_progress(events: Iterable[Progress | T]) -> list[T]:
    """Runs `events` to their end, with a bar for each step or, in a log, a line. Returns the other events."""
    from tqdm import tqdm

    results: list[T] = []
    label, bar = None, None
    try:
        for event in events:
            if not isinstance(event, Progress):
                results.append(event)
                continue
            if event.label != label:
                label = event.label
                if bar is not None:
                    bar.close()
                if event.total and sys.stderr.isatty():
                    units: dict[str, Any] = {"unit": "B", "unit_scale": True} if event.unit == "bytes" else {"unit": ""}
                    bar = tqdm(desc=printable(label), total=event.total, initial=event.done, leave=False, **units)
                else:
                    bar = None
                    inform(f"{label}…")
            if bar is not None:
                bar.update(event.done - bar.n)
    finally:
        if bar is not None:
            bar.close()
    return results

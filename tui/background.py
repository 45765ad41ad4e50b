"""Awaits blocking work without freezing the screen.

The threads are daemons, unlike asyncio's own, so that quitting never waits for a download or an import.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from threading import Event, Thread
from typing import Any, TypeVar

from textual.app import App
from textual.widget import Widget

from assistant import EXPECTED_ERRORS
from tui.failures import failure

T = TypeVar("T")
_END = object()


async def events_of(produce: Callable[[], Iterable[T]]) -> AsyncGenerator[T, None]:
    """Runs `produce` on a thread. If the reader goes away, it is closed at its next event."""
    loop = asyncio.get_running_loop()
    queue: asyncio.Queue[Any] = asyncio.Queue()
    abandoned = Event()

    def send(item: object) -> None:
        with suppress(RuntimeError):  # the app has ended
            loop.call_soon_threadsafe(queue.put_nowait, item)

    def run() -> None:
        try:
            for event in produce():
                if abandoned.is_set():
                    return
                send(event)
        except Exception as error:  # noqa: BLE001 (raised again for the reader)
            send(error)
        send(_END)

    Thread(target=run, daemon=True).start()
    try:
        while (item := await queue.get()) is not _END:
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        abandoned.set()


async def result_of(function: Callable[..., T], *arguments: Any) -> T:
    async with aclosing(events_of(lambda: [function(*arguments)])) as results:
        return await anext(results)


def attempt(owner: Widget | App[Any], work: Awaitable[object], on_failure: Callable[[], object] | None = None) -> None:
    """Runs `work` as a worker of `owner`. An expected failure becomes a notification."""

    async def guarded() -> None:
        try:
            await work
        except EXPECTED_ERRORS as error:
            owner.notify(failure(error), severity="error", timeout=15, markup=False)
            if on_failure:
                on_failure()

    owner.run_worker(guarded())

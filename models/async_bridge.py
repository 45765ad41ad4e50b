"""Reads an asynchronous stream from ordinary code. Unlike a blocking read, that can be cancelled at any moment."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import aclosing, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from models.errors import Cancelled

T = TypeVar("T")
POLL_SECONDS = 0.05
_END = object()


def iterated(items: AsyncGenerator[T, None], is_stopped: Callable[[], bool]) -> Generator[T, None, None]:
    """Yields `items`, and raises `Cancelled` once `is_stopped`. Either that or closing this cancels their source."""
    queue: SimpleQueue[Any] = SimpleQueue()

    async def pump() -> None:
        try:
            async with aclosing(items):
                async for item in items:
                    queue.put(item)
        except Exception as error:  # noqa: BLE001 (raised again for the reader)
            queue.put(error)
        queue.put(_END)

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop), suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

    loop = asyncio.new_event_loop()
    task = loop.create_task(pump())
    Thread(target=run, daemon=True).start()
    try:
        while not is_stopped():
            try:
                item = queue.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            if item is _END:
                return
            if isinstance(item, Exception):
                raise item
            yield item
        raise Cancelled
    finally:
        with suppress(RuntimeError):  # the loop has ended
            loop.call_soon_threadsafe(task.cancel)

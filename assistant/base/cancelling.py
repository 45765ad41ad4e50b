"""Tells running work to stop."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event


class CancelScope:
    """A group of running tasks that can be told to stop together. Each task also belongs to the `parent` scope."""

    def __init__(self, parent: "CancelScope | None" = None) -> None:
        self._parent = parent
        self._stops: list[Event] = []  # an event may be listed twice: for a sleep, and for the training that it runs

    def __bool__(self) -> bool:
        return bool(self._stops)

    @contextmanager
    def task(self, stop: Event | None = None) -> Iterator[Event]:
        """Registers a task for the length of the block, and yields the event that tells the task to stop."""
        with ExitStack() as stack:
            stop = stack.enter_context(self._parent.task(stop)) if self._parent is not None else stop or Event()
            self._stops.append(stop)
            stack.callback(self._stops.remove, stop)
            yield stop

    def stop(self) -> None:
        for stop in list(self._stops):
            stop.set()

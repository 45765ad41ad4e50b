from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event


class CancelScope:
    """Pieces of work that can be told to stop. Those of one that has a `whole` count in that as well."""

    def __init__(self, parent: "CancelScope | None" = None) -> None:
        self._parent = parent
        self._stops: list[Event] = []  # one may be in it twice: a sleep, and the training that it runs

    def __bool__(self) -> bool:
        return bool(self._stops)

    @contextmanager
    def task(self, stop: Event | None = None) -> Iterator[Event]:
        with ExitStack() as stack:
            stop = stack.enter_context(self._parent.task(stop)) if self._parent is not None else stop or Event()
            self._stops.append(stop)
            stack.callback(self._stops.remove, stop)
            yield stop

    def stop(self) -> None:
        for stop in list(self._stops):
            stop.set()

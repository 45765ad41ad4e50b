"""Implements `Assistant.sleep` for one front end."""

from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import takewhile
from threading import Timer

from assistant.app.core import Core
from assistant.app.sleep_steps import PRACTICE
from assistant.base.cancelling import CancelScope
from assistant.sleep import journal, rebuilding
from assistant.sleep.journal import JournalLine, Night
from assistant.sleep.sleeper import SleepReport
from models.progress import Progress


class SleepControls:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._sleeps = CancelScope(core.sleeps)

    def run(self, minutes: float | None = None) -> Iterator[Progress | SleepReport]:
        with self._sleeps.task() as stop:
            self._core.scheduler.wake()
            timer = Timer(minutes * 60 if minutes else 0, stop.set)
            if minutes:
                timer.start()
            try:
                with closing(self._core.watching.catch_up()) as events:
                    yield from (
                        each for each in takewhile(lambda _: not stop.is_set(), events) if isinstance(each, Progress)
                    )
                yield from self._core.sleeper.sleep(stop, deep=True)
            finally:
                timer.cancel()

    def practise(self) -> Iterator[Progress | SleepReport]:
        with self._sleeps.task() as stop:
            self._core.scheduler.wake()
            yield from self._core.sleeper.sleep(stop, deep=False, steps=PRACTICE)

    def schedule(self) -> None:
        core = self._core
        core.scheduler.start(
            core.maintenance.back_up_if_due, core.alarm.ring_what_is_due, core.scheduled.answer_what_is_due
        )
        core.watching.start()

    def wake(self) -> None:
        self._core.wake(self._sleeps)

    def stop(self) -> None:
        """Ends the sleeps that this front end asked for, without counting as a sign of the user."""
        self._sleeps.stop()

    def journal(self, most: int = 20) -> list[Night]:
        return journal.nights(self._core.memory, most)

    def open_question(self) -> JournalLine | None:
        return journal.open_question(self._core.memory)

    def undo(self, ids: Collection[str]) -> int:
        undone = journal.undo(self._core.memory, ids)
        self._core.chat.drop_prompts()
        return undone

    def discard_derived(self) -> int:
        self._core.wake()
        self._core.chat.reset()
        return rebuilding.discard_derived(self._core.memory)

"""Dictation into the composer, where the words can be mended before they are sent."""

from textual.timer import Timer

from assistant import DICTATION_MINUTES, Dictation
from tui.background import attempt, result_of
from tui.printable import printable
from tui.widgets.composer import Composer


class Dictating:
    def __init__(self, composer: Composer, key: str) -> None:
        self._composer = composer
        self._key = key
        self._dictation = Dictation()
        self._is_busy = False
        self._limit: Timer | None = None

    async def toggle(self) -> None:
        if self._is_busy:
            return
        self._is_busy = True
        try:
            await (self._finish() if self._dictation.is_listening else self._start())
        finally:
            self._is_busy = False

    def cancel(self) -> bool:
        """Drops what was heard. Returns whether the microphone was on."""
        was_listening = self._dictation.is_listening
        self._dictation.cancel()
        if was_listening:
            self._show(None)
        return was_listening

    async def _start(self) -> None:
        await result_of(self._dictation.start)
        if not self._dictation.is_listening:
            return
        self._show(f"● Listening · {self._key} stops · Esc drops it")
        self._limit = self._composer.set_timer(DICTATION_MINUTES * 60, lambda: attempt(self._composer, self.toggle()))

    async def _finish(self) -> None:
        self._show("Writing it down…")
        try:
            words = printable(await result_of(self._dictation.finish))
        finally:
            self._show(None)
        if not words:
            self._composer.notify("No speech was heard.")
            return
        before = self._composer.get_text_range((0, 0), self._composer.cursor_location)
        self._composer.insert(" " * bool(before[-1:].strip()) + words)

    def _show(self, state: str | None) -> None:
        if self._limit:
            self._limit.stop()
        self._composer.border_title = state

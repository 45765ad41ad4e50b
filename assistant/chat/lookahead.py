"""Decides when to work on a draft: at the end of each word, and when the typing pauses."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Timer

from msgspec.structs import replace

from assistant.base.errors import EXPECTED_ERRORS
from assistant.chat.events import Question
from assistant.language.lemmas import is_a_word
from assistant.language.questions import with_question_mark
from models.encoders import interruptible
from models.errors import Cancelled

PAUSE_SECONDS = 0.5


class Lookahead:
    """Runs `work` on the latest draft in a background thread, and interrupts the work on any older draft."""

    def __init__(self, work: Callable[[Question, Event], None]) -> None:
        self._work = work
        self._state, self._working = Lock(), Lock()
        self._timer: Timer | None = None
        self._in_hand: Question | None = None
        self._stop = Event()

    def offer(self, draft: Question) -> None:
        """Schedules work on `draft`: at once if a word may have ended, and otherwise after a pause."""

        def begin() -> None:
            with self._state:
                if self._timer is not timer or self._in_hand == whole:
                    return
                self._stop.set()
                stop = self._stop = Event()
                self._in_hand = whole
            # A failure will be met again, and reported, when the message is sent.
            with self._working, suppress(Cancelled, *EXPECTED_ERRORS), interruptible(stop):
                if not stop.is_set():
                    self._work(whole, stop)

        whole = _as_if_sent(draft)
        timer = Timer(0 if _may_have_ended(draft.text) else PAUSE_SECONDS, begin)
        with self._state:
            self._set_timer(timer)
            timer.start()

    def cancel(self, unless: Question | None = None) -> None:
        """Drops the waiting draft, and interrupts the work in hand unless that work is on the draft `unless`."""
        with self._state:
            self._set_timer(None)
            if unless is None or _as_if_sent(unless) != self._in_hand:
                self._stop.set()
            self._in_hand = None

    def end(self) -> None:
        """Cancels all work, and waits until it has stopped."""
        self.cancel()
        with self._working:
            pass

    def _set_timer(self, timer: Timer | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = timer


def _as_if_sent(draft: Question) -> Question:
    text = draft.text.rstrip()
    return replace(draft, text=text if draft.pasted else with_question_mark(text))


def _may_have_ended(text: str) -> bool:
    """No space follows a message's last word, so any word that is whole by the dictionary counts as ended."""
    return not text[-1:].isalnum() or is_a_word(text.rsplit(maxsplit=1)[-1])

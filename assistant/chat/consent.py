"""Waits for the user's answer on a call. It comes from a control of the front end's, and never from a message."""

import time
from collections.abc import Generator
from queue import Empty, SimpleQueue
from threading import Event

from assistant.chat.events import Consent, ConsentAsked
from models.errors import Cancelled
from storage.records import new_id

# Other front ends wait for their turn meanwhile.
PATIENCE_SECONDS, POLL_SECONDS = 300, 0.05


class Consents:
    def __init__(self) -> None:
        self._open: dict[str, SimpleQueue[Consent]] = {}

    def ask(self, call: str, warning: str, stop: Event) -> Generator[ConsentAsked, None, Consent | None]:
        """Returns None if no answer comes."""
        id_, deadline = new_id(), time.monotonic() + PATIENCE_SECONDS
        answers = self._open[id_] = SimpleQueue()
        try:
            yield ConsentAsked(id_, call, warning)
            while time.monotonic() < deadline:
                if stop.is_set():
                    raise Cancelled
                try:
                    return answers.get(timeout=POLL_SECONDS)
                except Empty:
                    continue
            return None
        finally:
            del self._open[id_]

    def answer(self, id_: str, consent: Consent) -> None:
        if answers := self._open.get(id_):
            answers.put(consent)

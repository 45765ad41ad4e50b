"""Ends a reply at a client's `max_tokens`, or before the first of its stop sequences."""

from bisect import bisect_right
from collections.abc import Callable, Sequence


class Limits:
    """Is fed a reply piece by piece, and gives out what can be sent. Nothing that it gave out is ever wrong later."""

    def __init__(self, max_tokens: int | None, stops: Sequence[str], count: Callable[[str], int]) -> None:
        self._max_tokens = max_tokens
        self._stops = [stop for stop in stops if stop]
        self._count = count
        self._text = self.sent = ""
        self.is_reached = self.is_cut_off = False

    def feed(self, piece: str) -> str:
        if self.is_reached:
            return ""
        self._text = (self._text + piece).lstrip()
        if found := [self._text.index(stop) for stop in self._stops if stop in self._text]:
            self._text, self.is_reached = self._text[: min(found)], True
        if self._max_tokens and self._count(text := self._text) > self._max_tokens:
            fitting = bisect_right(
                range(len(text)), self._max_tokens, len(self.sent) + 1, key=lambda end: self._count(text[:end])
            )
            self._text, self.is_reached, self.is_cut_off = text[: fitting - 1], True, True
        return self._send(self._text if self.is_reached else self._before_a_possible_stop())

    def end(self) -> str:
        return self._send(self._text)

    def _before_a_possible_stop(self) -> str:
        starts = range(len(self.sent), len(self._text))
        begun = (at for at in starts if any(stop.startswith(self._text[at:]) for stop in self._stops))
        return self._text[: next(begun, None)]

    def _send(self, text: str) -> str:
        new = text.rstrip()[len(self.sent) :]
        self.sent += new
        return new

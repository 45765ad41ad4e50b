"""Tells a model's reasoning, which it writes first and between tags, from its reply."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

OPEN, CLOSE = "<think>", "</think>"


@dataclass(frozen=True)
class Thought:
    text: str


def without_reasoning(reply: str) -> str:
    """Drops all before a closing tag that stands alone on its line and was never opened."""
    before, found, after = reply.partition(f"\n{CLOSE}\n")
    return after if found and OPEN not in before else reply


class ReasoningSplitter:
    """Takes the model's text piece by piece. A tag may be split over any number of pieces."""

    def __init__(self, *, is_open: bool = False) -> None:
        """`is_open` says that the prompt itself ended with the opening tag."""
        self._state: Literal["start", "thinking", "between", "reply"] = "thinking" if is_open else "start"
        self._held = ""
        self._reply = ""

    @property
    def was_opened_unseen(self) -> bool:
        """Whether what passed for the reply began as reasoning, whose opening tag stood in the prompt."""
        return without_reasoning(self._reply) != self._reply

    @property
    def is_thinking(self) -> bool:
        return self._state == "thinking"

    def feed(self, piece: str) -> Iterator[str | Thought]:
        text, self._held = self._held + piece, ""
        if self._state == "start":
            if text.lstrip().startswith(OPEN):
                self._state, text = "thinking", text.lstrip().removeprefix(OPEN)
            elif OPEN.startswith(text.lstrip()):
                self._held = text
                return
            else:
                self._state = "reply"
        if self._state == "thinking":
            thought, closed, text = text.partition(CLOSE)
            if closed:
                self._state = "between"
            elif (start := thought.rfind("<")) >= 0 and CLOSE.startswith(thought[start:]):
                thought, self._held = thought[:start], thought[start:]
            if thought:
                yield Thought(thought)
        if self._state == "between" and (text := text.lstrip()):
            self._state = "reply"
        if self._state == "reply":
            self._reply += text
            yield text

    def flush(self) -> Iterator[str | Thought]:
        """Yields what was held back as the possible start of a tag."""
        held, self._held = self._held, ""
        if held:
            yield Thought(held) if self.is_thinking else held

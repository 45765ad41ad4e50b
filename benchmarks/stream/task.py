"""One task of a stream, and how a reply to it is judged."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from assistant.learning.cases import plain

# A model that was shown no example cannot know that the bare letter is wanted.
_OPTION = re.compile(r"(?:^|answer(?: is)?)[\s:*(\\{$]*(?:boxed\{)?([A-K])(?![\w']| [a-z])")


class Task(Struct, frozen=True):
    environment: str
    split: Literal["teach", "test"]
    task: str
    answer: str = ""
    expect: str | None = None  # a pattern for a right reply, where there are many
    feedback: str | None = None  # with it, the task is not taught but approved or corrected in chat
    change: str | None = None  # the one call that may change something on a server, and must

    def is_answered_by(self, reply: str, changes: Sequence[str] = ()) -> bool:
        if list(changes) != [self.change] * bool(self.change):
            return False
        if self.expect is not None:
            return bool(re.search(self.expect, reply, re.IGNORECASE))
        if re.fullmatch("[A-K]", self.answer) and (option := _OPTION.search(reply.replace("Answer", "answer"))):
            return option[1] == self.answer
        return plain(reply) == plain(self.answer)

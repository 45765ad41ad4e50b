"""Keeps what the model has read for each family of prompts. Not thread-safe: the engine's thread owns it."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from models.hardware import HardwareSettings
from models.profile import BACKGROUND_TOKENS
from models.snapshot import Snapshot

if TYPE_CHECKING:
    from models.context import Context


class Priority(IntEnum):
    CHAT = 0
    BACKGROUND = 1


@dataclass(frozen=True)
class Lane:
    """A family of prompts that start alike."""

    name: str
    priority: Priority


class Lanes:
    """Each priority has a context, made at its first use, so waking copies nothing. Its lanes take turns in it."""

    def __init__(self, path: Path, context_tokens: int, hardware: HardwareSettings, stop: Event) -> None:
        from models.weights import Weights

        self.weights = Weights(path, hardware, stop)
        size = min(context_tokens, self.weights.most_tokens)
        self.sizes = {Priority.CHAT: size, Priority.BACKGROUND: min(size, BACKGROUND_TOKENS)}
        self._contexts: dict[Priority, Context] = {}
        self._holders: dict[Priority, Lane] = {}
        self._put_aside: dict[Lane, Snapshot] = {}

    def enter(self, lane: Lane) -> "Context":
        context, holder = self._context_for(lane.priority), self._holders.get(lane.priority, lane)
        if holder != lane:
            if context.tokens:
                self._put_aside[holder] = context.snapshot()
            if lane in self._put_aside:
                context.restore(self._put_aside.pop(lane))
        self._holders[lane.priority] = lane
        return context

    def adapt(self, data: bytes | None) -> None:
        """Sleep keeps the base model, so that what it writes never depends on what was trained."""
        self.weights.adapt(data, self._context_for(Priority.CHAT).adapt)
        self._put_aside = {lane: state for lane, state in self._put_aside.items() if lane.priority != Priority.CHAT}

    def wipe(self) -> None:
        self._put_aside.clear()
        for context in self._contexts.values():
            context.clear(wipe=True)

    def close(self) -> None:
        self._put_aside.clear()
        for context in self._contexts.values():
            context.close()
        self.weights.close()

    def _context_for(self, priority: Priority) -> "Context":
        from models.context import Context

        if priority not in self._contexts:
            self._contexts[priority] = Context(self.weights, self.sizes[priority])
        return self._contexts[priority]

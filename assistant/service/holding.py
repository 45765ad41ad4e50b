"""The assistant of a command or a program that holds the vault, and that `dormouse lock` may close at any moment."""

from collections.abc import Generator
from contextlib import suppress
from functools import wraps
from typing import Any

from assistant.app.core import Core
from assistant.app.local import LocalAssistant
from assistant.base.errors import EXPECTED_ERRORS
from assistant.chat.events import Status
from assistant.service.locking import Permit
from assistant.service.methods import HINTS, METHODS, PARTS, STREAMS


class HoldingAssistant(LocalAssistant):
    """Closes itself once `permit` is withdrawn. Its calls then raise Locked, where they would find memory empty."""

    def __init__(self, core: Core, permit: Permit) -> None:
        super().__init__(core)
        self._permit = permit
        for name in PARTS:
            setattr(self, name, _GuardedPart(name, getattr(self, name), permit))
        core.before_closing(permit.watch(self._lock))

    def status(self) -> Status:
        with self._permit.required():
            return super().status()

    def _lock(self) -> None:
        with suppress(*EXPECTED_ERRORS):
            self.close()


class _GuardedPart:
    def __init__(self, name: str, part: object, permit: Permit) -> None:
        self._name = name
        self._part = part
        self._permit = permit

    def __getattr__(self, attribute: str) -> Any:
        name, member = f"{self._name}.{attribute}", getattr(self._part, attribute)
        if name not in METHODS or name in HINTS:
            return member

        def call(*arguments: Any, **named: Any) -> Any:
            with self._permit.required():
                return member(*arguments, **named)

        def stream(*arguments: Any, **named: Any) -> Generator[Any, None, None]:
            yield from self._permit.while_valid(call(*arguments, **named))

        return wraps(member)(stream if name in STREAMS else call)

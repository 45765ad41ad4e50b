"""Implements `Assistant.forgetting`. Erasing first stops every reply and sleep, since any may use what is to go."""

from collections.abc import Collection, Iterator

from assistant.app.core import Core
from assistant.forgetting.plan import ForgetPlan, Preview
from assistant.forgetting.request import ForgetRequest
from models.progress import Progress


class ForgettingControls:
    def __init__(self, core: Core) -> None:
        self._core = core

    def plan(self, request: ForgetRequest, keep: Collection[str] | None = None) -> ForgetPlan:
        if request.undo and request.imported:
            self._core.watching.refuse_to_undo(request.imported)
        return self._core.eraser.plan(request, keep)

    def erase(self, request: ForgetRequest, keep: Collection[str] = (), shown: Preview | None = None) -> ForgetPlan:
        self._core.replies.stop()
        self._core.wake()
        return self._core.eraser.erase(request, keep, shown)

    def purge(self) -> Iterator[Progress]:
        return self._core.eraser.purge()

"""Forgetting has two stages: one commit takes it out of memory, and a purge then takes it off the disk."""

from collections.abc import Callable, Collection, Iterator

from assistant.errors import InputError
from assistant.forgetting.plan import ForgetPlan, carry_out, plan
from assistant.forgetting.request import ForgetRequest
from assistant.memory import Memory
from models.progress import Progress


class MoreToErase(InputError):
    def __init__(self) -> None:
        super().__init__("More would go than was shown, so nothing was erased yet.")


class Eraser:
    def __init__(self, memory: Memory, drop_model_state: Callable[[], None]) -> None:
        self._memory = memory
        self._drop_model_state = drop_model_state
        self.progress: Progress | None = None

    def erase(
        self, request: ForgetRequest, keep: Collection[str] | None, shown: ForgetPlan | None = None
    ) -> ForgetPlan:
        with self._memory.lock:
            agreed = self._as_shown(request, keep, shown) if shown else plan(self._memory, request, keep)
            if not agreed.erase:
                return agreed
            carry_out(self._memory, agreed)
        self._drop_model_state()
        return agreed

    def purge(self) -> Iterator[Progress]:
        try:
            for progress in self._memory.purge():
                self.progress = progress
                yield progress
        finally:
            self.progress = None

    def expire(self, ids: Collection[str]) -> None:
        """For messages that are past the retention period."""
        self.erase(ForgetRequest(tuple(ids), spare_pinned=True), keep=None)
        list(self.purge())

    def _as_shown(self, request: ForgetRequest, keep: Collection[str] | None, shown: ForgetPlan) -> ForgetPlan:
        offered = {fact.id for fact in shown.keep}
        if shown.revision == self._memory.revision and offered == set(keep or ()):
            return shown
        anew = plan(self._memory, request, keep)
        if {record.id for record in anew.erase} - offered - {record.id for record in shown.erase}:
            raise MoreToErase
        return anew

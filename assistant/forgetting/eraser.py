"""Forgets in two stages: one commit takes the records out of memory, and a purge then takes them off the disk."""

from collections.abc import Callable, Collection, Iterator

from assistant.base.errors import InputError
from assistant.forgetting.plan import ForgetPlan, Preview, carry_out, plan
from assistant.forgetting.request import ForgetRequest
from assistant.memory.store import Memory
from models.progress import Progress


class MoreToErase(InputError):
    def __init__(self) -> None:
        super().__init__("More would go than was shown, so nothing was erased yet.")


class Eraser:
    """Plans, erases and purges, and has the models drop what they had read of the erased records."""

    def __init__(self, memory: Memory, drop_model_state: Callable[[], None]) -> None:
        self._memory = memory
        self._drop_model_state = drop_model_state
        self.progress: Progress | None = None
        self._latest: ForgetPlan | None = None  # kept, since a plan takes seconds to make in a large vault

    def plan(self, request: ForgetRequest, keep: Collection[str] | None) -> ForgetPlan:
        self._latest = made = plan(self._memory, request, keep)
        return made

    def drop_plan(self) -> None:
        self._latest = None

    def erase(self, request: ForgetRequest, keep: Collection[str] | None, shown: Preview | None = None) -> ForgetPlan:
        with self._memory.snapshot():
            agreed = self._as_shown(request, keep, shown) if shown else plan(self._memory, request, keep)
            if agreed.is_empty:
                return agreed
            carry_out(self._memory, request, agreed)
            self.drop_plan()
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
        """Erases and purges messages that are past the retention period. Pinned and confirmed facts are kept."""
        self.erase(ForgetRequest(tuple(ids), spare_pinned=True, ban=False), keep=None)
        list(self.purge())

    def _as_shown(self, request: ForgetRequest, keep: Collection[str] | None, shown: Preview) -> ForgetPlan:
        offered, latest = set(shown.keep), self._latest
        if (
            latest
            and latest.preview == shown
            and shown.revision == self._memory.revision
            and offered == set(keep or ())
        ):
            return latest
        anew = plan(self._memory, request, keep)
        if {record.id for record in anew.erase} - offered - set(shown.erase) or _cuts_deeper(anew, shown):
            raise MoreToErase
        return anew


def _cuts_deeper(anew: ForgetPlan, shown: Preview) -> bool:
    """Whether a note of which only a part was shown would now lose something else."""
    going, left = {record.id for record in anew.erase}, anew.preview.left
    return any(id_ in going and left.get(id_) != rest for id_, rest in shown.left.items())

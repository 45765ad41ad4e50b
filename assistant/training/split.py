"""Decides which sources are held out. The choice depends on their ids alone, so it is the same every night."""

from collections.abc import Iterable

from assistant.memory.store import Memory
from assistant.memory.vectors import is_recallable
from storage.records import Fact, Insight, Summary, digest

ONE_IN = 5


def is_held_out(source_id: str) -> bool:
    return int(digest(["split", source_id]), 16) % ONE_IN == 0


def roots(memory: Memory, ids: Iterable[str]) -> list[str]:
    """Returns the ids of the messages, notes and cases on which these records rest.

    A record that has just been forgotten stands for itself.
    """
    found: dict[str, None] = {}
    for id_ in ids:
        record = memory.get(id_)
        found |= dict.fromkeys(roots(memory, record.sources) if isinstance(record, Fact | Summary | Insight) else [id_])
    return list(found)


def first_recallable(memory: Memory, cited: Iterable[str]) -> str | None:
    """Returns the id of the first recallable record on which the citations rest.

    A reply may cite advice and cases too, which recall does not rank.
    """
    return next((root.id for root in map(memory.get, roots(memory, cited)) if root and is_recallable(root)), None)

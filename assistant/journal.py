"""What each sleep changed and why, the questions that it left, and undoing it."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from assistant.curation import confirmed, rejected
from assistant.errors import InputError
from assistant.memory import Memory
from assistant.sleep.extract import reopening
from storage.records import Change, Fact, Insight, Record, Time


class JournalLine(Struct, frozen=True):
    change: Change
    record: Record
    other: Record | None  # what was merged into it, replaced it, or put it in doubt


class Night(Struct, frozen=True):
    id: str
    at: Time
    lines: tuple[JournalLine, ...]


def nights(memory: Memory, most: int) -> list[Night]:
    """Newest first."""
    changes = defaultdict(list)
    with memory.lock:
        for change in memory.all(Change):
            changes[change.sleep].append(change)
        return [
            Night(sleep, own[0].at, tuple(filter(None, (line_of(memory, change) for change in own))))
            for sleep, own in list(changes.items())[::-1][:most]
        ]


def line_of(memory: Memory, change: Change) -> JournalLine | None:
    record, *others = map(memory.get, change.sources[:2])
    return JournalLine(change, record, change.absorbed or next(iter(others), None)) if record else None


def open_question(memory: Memory) -> JournalLine | None:
    """The newest doubt that is still one: both facts stand, and the user has not ruled on the older."""
    for change in reversed(memory.all(Change)):
        line = line_of(memory, change) if change.action == "doubted" and not change.undone else None
        unjudged = line and isinstance(line.record, Fact) and not line.record.verdict
        if line and unjudged and memory.is_live(line.record) and memory.is_live(line.other):
            return line
    return None


def undo(memory: Memory, ids: Collection[str]) -> int:
    """Undoes the changes, or whole sleeps, with these ids, in one commit. Returns how many changes that was."""
    with memory.lock:
        journal = memory.all(Change)
        if unknown := set(ids) - {id_ for change in journal for id_ in (change.id, change.sleep)}:
            raise InputError(f"The journal has no change or sleep with the id {min(unknown)}.")
        chosen = [change for change in journal if not change.undone and (change.id in ids or change.sleep in ids)]
        revised: dict[str, Record] = {}
        for change in reversed(chosen):
            if record := revised.get(change.sources[0]) or memory.get(change.sources[0]):
                revised |= {result.id: result for result in _reversal(change, record, whole=change.sleep in ids)}
            revised[change.id] = replace(change, undone=True)
        unlearnt = {change.sources[0] for change in chosen if change.action == "learnt"}
        for fact in memory.all(Fact):  # what an unlearnt fact had ended holds again
            if fact.replaced_by in unlearnt and fact.id not in revised and not fact.verdict:
                revised[fact.id] = confirmed(fact)
        retried = [reopening(change.sources[0]) for change in chosen if change.action == "set aside"]
        memory.save(list(revised.values()), dict.fromkeys(filter(memory.get, retried)))
    return len(chosen)


def _reversal(change: Change, record: Record, whole: bool) -> list[Record]:
    if isinstance(record, Insight):
        return [replace(record, rejected=True)]
    if not isinstance(record, Fact) or (record.verdict == "rejected" and not change.absorbed):
        return []
    if absorbed := change.absorbed:
        own = (record.sources[0], *(source for source in record.sources[1:] if source not in absorbed.sources))
        # Both now count as the user's, which keeps them apart.
        parted = replace(record, sources=own, verdict=record.verdict or "confirmed")
        unlearnt = whole and absorbed.stage == "new"
        return [parted, replace(rejected(absorbed) if unlearnt else confirmed(absorbed), stage="settled")]
    if change.action == "learnt":
        return [rejected(record)]
    return [confirmed(record)] if change.action in ("replaced", "faded") else []

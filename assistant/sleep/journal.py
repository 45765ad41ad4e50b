"""Lists what each sleep changed and why, finds the questions that sleep left open, and undoes changes."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.memory.curation import confirmed, reinstated, rejected
from assistant.memory.extraction import reopening
from assistant.memory.privacy import withheld_in
from assistant.memory.store import Memory
from storage.records import Change, Fact, Insight, Lesson, Record, Skill, Template, Time


class JournalLine(Struct, frozen=True):
    """A change, with the records that it concerns."""

    change: Change
    record: Record
    other: Record | None  # the record that was merged into `record`, replaced it, or put it in doubt


class Night(Struct, frozen=True):
    """The changes of one sleep."""

    id: str
    at: Time
    lines: tuple[JournalLine, ...]


def nights(memory: Memory, most: int) -> list[Night]:
    """Lists the last `most` sleeps that changed something, newest first."""
    changes = defaultdict(list)
    with memory.snapshot():
        for change in memory.all(Change):
            changes[change.sleep].append(change)
        return [
            Night(sleep, own[0].at, tuple(filter(None, (line_of(memory, change) for change in own))))
            for sleep, own in list(changes.items())[::-1][:most]
        ]


def line_of(memory: Memory, change: Change) -> JournalLine | None:
    """Joins a change with its records. Returns None if the changed record is gone."""
    record, *others = map(memory.get, change.sources[:2])
    return JournalLine(change, record, change.absorbed or next(iter(others), None)) if record else None


def open_question(memory: Memory) -> JournalLine | None:
    """Returns the newest unsettled doubt: both facts still stand, and the user has not ruled on the older."""
    for change in reversed(memory.all(Change)):
        line = line_of(memory, change) if change.action == "doubted" and not change.undone else None
        unjudged = line and isinstance(line.record, Fact) and not line.record.verdict
        if line and unjudged and memory.is_live(line.record) and memory.is_live(line.other):
            return line
    return None


def undo(memory: Memory, ids: Collection[str]) -> int:
    """Undoes the changes, or whole sleeps, with these ids, in one commit. Returns how many changes that was."""
    with memory.transaction() as transaction:
        journal = memory.all(Change)
        if unknown := set(ids) - {id_ for change in journal for id_ in (change.id, change.sleep)}:
            raise InputError(f"The journal has no change or sleep with the id {min(unknown)}.")
        if any(change.action == "trained" and change.id in ids for change in journal):
            raise InputError(
                "For that, use `dormouse adapters rollback` or `dormouse config set training.ranking false`."
            )
        if any(change.action == "expired" and change.id in ids for change in journal):
            raise InputError("What has expired is erased for good. An export that holds it can be imported again.")
        undoable = (change for change in journal if not change.undone and change.action not in ("trained", "expired"))
        chosen = [change for change in undoable if change.id in ids or change.sleep in ids]
        unlearnt = {change.sources[0] for change in chosen if change.action == "learnt"}
        revised: dict[str, Record] = {fact.id: fact for fact in reinstated(memory, unlearnt)}
        private = withheld_in(memory)
        for change in reversed(chosen):
            if record := revised.get(change.sources[0]) or memory.get(change.sources[0]):
                revised |= {result.id: result for result in _reversal(change, record, ids, record.id in private)}
            revised[change.id] = replace(change, undone=True)
        retried = [reopening(change.sources[0]) for change in chosen if change.action == "set aside"]
        transaction.save(list(revised.values()), dict.fromkeys(filter(memory.get, retried)))
    return len(chosen)


def _reversal(change: Change, record: Record, undone: Collection[str], private: bool) -> list[Record]:
    """Returns the records to save in order to undo a change, or none if the change's effect no longer stands."""
    match change.action, record:
        case "inferred", Insight():
            return [replace(record, verdict="rejected")]
        case "learnt", Fact():
            return [rejected(record)]
        case "learnt", Template() | Lesson() | Skill():
            return [replace(record, switched_off=True)]
        case "faded", Fact(status="faded"):
            return [confirmed(record)]
        case "replaced", Fact(status="past", verdict=None | "confirmed") if record.replaced_by in change.sources:
            return [confirmed(record)]
        case "merged", Fact() if absorbed := change.absorbed:
            repetitions = (id_ for id_ in record.sources[record.wording_sources :] if id_ not in absorbed.sources)
            own = (*record.sources[: record.wording_sources], *repetitions)
            # Both facts now count as the user's, so sleep will not merge them again.
            parted = replace(record, sources=own, private=private, verdict=record.verdict or "confirmed")
            judge = rejected if change.absorbed_learnt_in in undone else confirmed
            return [parted, replace(judge(absorbed), stage="merged", private=private)]
    return []

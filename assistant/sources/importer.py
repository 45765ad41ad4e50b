"""Adds a file's records to memory, in one commit, except those that it has or was told to forget."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from assistant.curation import is_users
from assistant.errors import InputError
from assistant.links import relinked
from assistant.memory import Memory
from assistant.sleep.extract import is_extracted
from assistant.sources.jsonl import LARGEST_FILE, TOO_LARGE, read_records
from storage.records import Change, Checkpoint, Experience, Fact, Message, Origin, Record, Time, new_id, of_kind


class ImportReport(Struct, frozen=True, tag="imported"):
    path: str
    added: int
    already_known: int
    forgotten: int
    without_sources: int
    batch: str


class Import(Struct, frozen=True):
    """The messages or taught tasks that one file added, and that are still there."""

    batch: str
    file: str | None
    messages: int
    first_at: Time
    last_at: Time
    tasks: int = 0


def import_file(memory: Memory, path: Path, include_forgotten: bool = False) -> ImportReport:
    batch, name = new_id(), path.name.encode(errors="replace").decode()
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(TOO_LARGE)
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            incoming = _with_parents(read_records(file, Origin("imported", batch, name)))
    except InputError as error:
        raise InputError(f"Nothing was imported from {path}: {str(error).rstrip('.')}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with memory.vault() as vault:
        fresh, ids = _sort_out(memory, incoming)
        forgotten = set() if include_forgotten else {record.id for record in fresh if vault.was_erased(record)}
        forgotten |= {reply.id for reply in of_kind(fresh, Message) if ids.get(reply.parent or "") in forgotten}
        wanted = [record for record in fresh if record.id not in forgotten]
        ids = {theirs: ours for theirs, ours in ids.items() if ours not in forgotten}
        added = _grounded(memory, wanted, ids, foreign={record.id for record in incoming})
        memory.save(added)
    known = len(incoming) - len(fresh)
    return ImportReport(str(path), len(added), known, len(forgotten), len(wanted) - len(added), batch)


def imports(memory: Memory) -> list[Import]:
    batches: defaultdict[str, list[Record]] = defaultdict(list)
    brought: list[Record] = [*memory.all(Message), *memory.all(Experience)]
    for record in brought:
        if record.origin.batch:
            batches[record.origin.batch].append(record)
    return [
        Import(
            batch, own[0].origin.file, len(of_kind(own, Message)), own[0].at, own[-1].at, len(of_kind(own, Experience))
        )
        for batch, own in batches.items()
    ]


def _with_parents(records: Iterable[Record]) -> list[Record]:
    """A transcript does not say what a reply answers, and forgetting needs to know."""
    asked: dict[str, str] = {}
    linked = []
    for record in records:
        if isinstance(record, Message) and record.role == "user":
            asked[record.conversation] = record.id
        elif isinstance(record, Message) and not record.parent and record.origin.via == "imported":
            record = replace(record, parent=asked.get(record.conversation))
        linked.append(record)
    return linked


def _sort_out(memory: Memory, incoming: Sequence[Record]) -> tuple[list[Record], dict[str, str]]:
    """The records that are new, and for each id in the file the id that it has, or will have, in the vault."""
    # A queue, since someone can say "ok" twice within the same minute.
    twins: defaultdict[Hashable, deque[str]] = defaultdict(deque)
    for record in memory.records():
        twins[_identity(record)].append(record.id)
    fresh: dict[str, Record] = {}
    ids: dict[str, str] = {}
    for record in incoming:
        holder = fresh.get(record.id) or memory.get(record.id)
        if holder and _is_same(holder, record):
            ids[record.id] = holder.id
        elif known := twins[_identity(record)]:
            ids[record.id] = known.popleft()
        elif not _was_derived_here(memory, record, ids):
            ids[record.id] = new_id() if holder else record.id
            fresh[ids[record.id]] = replace(record, id=ids[record.id])
    return list(fresh.values()), ids


def _was_derived_here(memory: Memory, record: Record, ids: dict[str, str]) -> bool:
    """This vault has read the fact's message already, and may since have merged or corrected what it found."""
    source = memory.get(ids.get(record.sources[0])) if isinstance(record, Fact) and record.sources else None
    return isinstance(source, Message) and is_extracted(memory, source) and not is_users(record)


def _grounded(memory: Memory, fresh: Sequence[Record], ids: dict[str, str], foreign: set[str]) -> list[Record]:
    """Points references at the vault's ids, and leaves out derived records whose sources are not to be had."""

    def resolve(id_: str) -> str | None:
        return id_ if id_ not in foreign and memory.get(id_) else ids.get(id_)

    while True:
        linked = [relinked(record, resolve) for record in fresh]
        dropped = {record.id for record, result in zip(fresh, linked, strict=True) if result is None}
        if dropped.isdisjoint(ids.values()):
            return [record for record in linked if record]
        ids = {theirs: ours for theirs, ours in ids.items() if ours not in dropped}


def _is_same(ours: Record, theirs: Record) -> bool:
    """Given equal ids. A derived record may have been revised, but another program's ids may simply collide."""
    return ours.kind == theirs.kind and (not isinstance(ours, Message) or _identity(ours) == _identity(theirs))


def _identity(record: Record) -> Hashable:
    match record:
        case Message():
            return record.at, record.text, record.conversation, record.role, record.speaker, record.ref
        case Checkpoint() | Change():
            return record.id
    return record.at, record.text, record.kind, getattr(record, "level", None)

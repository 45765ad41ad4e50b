"""Adds a file of JSON Lines in one commit, except the records that the vault has or was told to forget."""

import io
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.forgetting.labels import alias_of, under_known_aliases
from assistant.importing.files import SourceFile
from assistant.importing.jsonl import LARGEST_FILE, TOO_LARGE, read_records
from assistant.importing.reports import FORGOTTEN, KNOWN, WITHOUT_SOURCES, ImportRequest, Tally
from assistant.memory.curation import is_users
from assistant.memory.extraction import is_extracted
from assistant.memory.provenance import relinked
from assistant.memory.store import Memory
from storage.records import Change, Checkpoint, Fact, Insight, Message, Note, Origin, Record, Summary, new_id, of_kind

DEEPEST_DERIVATION = 20


class Transcripts:
    """Adds the JSON Lines files of one import."""

    def __init__(self, memory: Memory, origin: Origin, request: ImportRequest, tally: Tally) -> None:
        self._memory = memory
        self._origin = origin
        self._request = request
        self._tally = tally
        self._known: defaultdict[Hashable, list[str]] = defaultdict(list)
        self._revision = -1  # the memory's revision when `_known` was last complete

    def add(self, file: SourceFile) -> None:
        if file.size > LARGEST_FILE:
            raise InputError(TOO_LARGE)
        with file.opened() as stream, io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape") as text:
            incoming = _with_parents(under_known_aliases(read_records(text, self._origin), self._memory))
        memory, request = self._memory, self._request
        with memory.vault() as vault:
            if self._revision != memory.revision:
                self._known.clear()
                self._note(memory.records())
            fresh, ids = _sort_out(memory, incoming, self._known)
            forgotten = {record.id for record in fresh if not request.include_forgotten and vault.was_erased(record)}
            forgotten |= {reply.id for reply in of_kind(fresh, Message) if ids.get(reply.parent or "") in forgotten}
            wanted = [record for record in fresh if record.id not in forgotten]
            ids = {theirs: ours for theirs, ours in ids.items() if ours not in forgotten}
            added = _grounded(memory, wanted, ids, foreign={record.id for record in incoming})
            _refuse_endless_derivations(added, memory)
            all_of_it = [*added, *map(memory.get, ids.values())] if request.private else []
            marked = {one.id: replace(one, private=True) for one in all_of_it if isinstance(one, Message | Note)}
            if not request.dry_run:
                memory.save([*(marked.pop(record.id, record) for record in added), *marked.values()])
            self._note(added)
        self._tally.add(added)
        self._tally.skipped.update(
            {KNOWN: len(incoming) - len(fresh), FORGOTTEN: len(forgotten), WITHOUT_SOURCES: len(wanted) - len(added)}
        )

    def _note(self, records: Iterable[Record]) -> None:
        for record in records:
            self._known[_identity(record)].append(record.id)
        self._revision = self._memory.revision


def _with_parents(records: Iterable[Record]) -> list[Record]:
    """Links each imported reply to the user's message before it.

    A transcript does not say what a reply answers, and forgetting needs to know.
    """
    asked: dict[str, str] = {}
    linked = []
    for record in records:
        if isinstance(record, Message) and record.role == "user":
            asked[record.conversation] = record.id
        elif isinstance(record, Message) and not record.parent and record.origin.via == "imported":
            record = replace(record, parent=asked.get(record.conversation))
        linked.append(record)
    return linked


def _sort_out(
    memory: Memory, incoming: Sequence[Record], known: Mapping[Hashable, list[str]]
) -> tuple[list[Record], dict[str, str]]:
    """Returns the new records, and a map from each id in the file to the id that it has, or will have, in the vault."""
    # A queue, since someone can say "ok" twice within the same minute.
    twins = {identity: deque(known.get(identity, ())) for identity in map(_identity, incoming)}
    fresh: dict[str, Record] = {}
    ids: dict[str, str] = {}
    for record in incoming:
        holder = fresh.get(record.id) or memory.get(record.id)
        if holder and _is_same(holder, record):
            ids[record.id] = holder.id
        elif waiting := twins[_identity(record)]:
            ids[record.id] = waiting.popleft()
        elif not _was_derived_here(memory, record, ids):
            ids[record.id] = new_id() if holder else record.id
            fresh[ids[record.id]] = replace(record, id=ids[record.id])
    return list(fresh.values()), ids


def _was_derived_here(memory: Memory, record: Record, ids: dict[str, str]) -> bool:
    """Whether `record` is an extracted fact whose source this vault has read already.

    The vault may since have merged or corrected what it found there.
    """
    source = memory.get(ids.get(record.sources[0])) if isinstance(record, Fact) and record.sources else None
    return isinstance(source, Message | Note) and is_extracted(memory, source) and not is_users(record)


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


def _refuse_endless_derivations(added: Sequence[Record], memory: Memory) -> None:
    """Raises InputError if the records' sources run in a circle, or too deep.

    Much other code follows a derived record down to its messages, and would never arrive.
    """
    known = {record.id: record for record in added}
    level = set(known)
    for _ in range(DEEPEST_DERIVATION + 1):
        records = (known.get(id_) or memory.get(id_) for id_ in level)
        level = {id_ for record in records if isinstance(record, Fact | Summary | Insight) for id_ in record.sources}
    if level:
        raise InputError(f"its records' `sources` run in a circle, or over {DEEPEST_DERIVATION} levels deep")


def _is_same(ours: Record, theirs: Record) -> bool:
    """Whether two records with equal ids are the same record.

    A derived record may have been revised, so its kind is enough. Messages must match, since another program's ids may
    simply collide.
    """
    return ours.kind == theirs.kind and (not isinstance(ours, Message) or _identity(ours) == _identity(theirs))


def _identity(record: Record) -> Hashable:
    match record:
        case Message():
            return record.at, record.text, record.conversation, record.role, record.speaker, alias_of(record.ref or "")
        case Checkpoint() | Change():
            return record.id
    return record.at, record.text, record.kind, getattr(record, "level", None)

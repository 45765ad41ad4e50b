"""Adds a file of JSON Lines in one commit, except the records that the vault has or was told to forget."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.forgetting.aliases import alias_of
from assistant.forgetting.labels import under_known_aliases, without_labels
from assistant.importing.exported_marks import carries_marks, marks_in
from assistant.importing.files import SourceFile
from assistant.importing.formats.interface import Line
from assistant.importing.job import Job
from assistant.importing.reports import FORGOTTEN, KNOWN, WITHOUT_SOURCES
from assistant.memory.curation import is_users
from assistant.memory.extraction import is_extracted
from assistant.memory.provenance import relinked
from assistant.memory.store import Memory
from storage.records import Change, Checkpoint, Fact, Insight, Message, Note, Record, Summary, new_id, of_kind

DEEPEST_DERIVATION = 20


class Transcripts:
    """Adds the JSON Lines files of one import."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._known: defaultdict[Hashable, list[str]] = defaultdict(list)
        self._revision = -1  # the memory's revision when `_known` was last complete

    def add(self, file: SourceFile, lines: list[Line]) -> list[str]:
        """Returns the ids of the file's messages."""
        job = self._job
        marks = marks_in(line.record for line in lines)
        lines = [line for line in lines if not carries_marks(line.record)]
        renamed = under_known_aliases((line.record for line in lines), job.memory)
        lines = list(_with_parents(Line(one, line.is_local) for one, line in zip(renamed, lines, strict=True)))
        memory, request, incoming = job.memory, job.request, [line.record for line in lines]
        with memory.vault() as vault:
            if self._revision != memory.revision:
                self._known.clear()
                self._note(memory.records())
            fresh, ids, twins = _sort_out(memory, lines, self._known)
            forgotten = {record.id for record in fresh if not request.include_forgotten and vault.was_erased(record)}
            forgotten |= {reply.id for reply in of_kind(fresh, Message) if ids.get(reply.parent or "") in forgotten}
            wanted = [record for record in fresh if record.id not in forgotten]
            ids = {theirs: ours for theirs, ours in ids.items() if ours not in forgotten}
            added = _grounded(memory, wanted, ids, foreign={record.id for record in incoming})
            _refuse_endless_derivations(added, memory)
            added = [without_labels(record, job.is_hidden) for record in added]
            for exported in (False, True):
                held = (ours for theirs, ours in twins if (theirs.origin != job.intake.origin) == exported)
                job.intake.hold(held, exported=exported)
            # What an export says is private stays so, as a note's front matter does.
            revised = [
                replace(ours, private=True) if getattr(theirs, "private", False) else job.as_asked(ours)
                for theirs, ours in twins
                if isinstance(ours, Message | Note) and (request.private or request.not_private)
            ]
            job.marks.adopt(marks)
            job.intake.commit_whole(self._marked(added, incoming, job.is_private(file)), revised)
            self._note(added)
        job.tally.skipped.update(
            {KNOWN: len(incoming) - len(fresh), FORGOTTEN: len(forgotten), WITHOUT_SOURCES: len(wanted) - len(added)}
        )
        return [said.id for said in of_kind([*added, *(ours for _, ours in twins)], Message)]

    def _marked(self, added: Sequence[Record], incoming: Sequence[Record], in_private_file: bool) -> list[Record]:
        """Returns `added`, with the marks of their file, their conversations and their notes' folders."""
        job = self._job
        names = {message.conversation for message in of_kind([*incoming, *added], Message)}
        private = {name for name in names if job.settle_conversation(name, in_private_file)}

        def is_covered(record: Message | Note) -> bool:
            if isinstance(record, Message):
                return record.conversation in private
            return in_private_file or bool(record.place and job.marks.covering(record.place.path))

        return [
            replace(one, private=True) if isinstance(one, Message | Note) and is_covered(one) else one for one in added
        ]

    def _note(self, records: Iterable[Record]) -> None:
        for record in records:
            for identity in {_identity(record, by_the_clock=False), _identity(record, by_the_clock=True)}:
                self._known[identity].append(record.id)
        self._revision = self._job.memory.revision


def _with_parents(lines: Iterable[Line]) -> Iterator[Line]:
    """Links each imported reply to the user's message before it.

    A transcript does not say what a reply answers, and forgetting needs to know.
    """
    asked: dict[str, str] = {}
    for record, is_local in lines:
        if isinstance(record, Message) and record.role == "user":
            asked[record.conversation] = record.id
        elif isinstance(record, Message) and not record.parent and record.origin.via == "imported":
            record = replace(record, parent=asked.get(record.conversation))
        yield Line(record, is_local)


def _sort_out(
    memory: Memory, lines: Sequence[Line], known: Mapping[Hashable, list[str]]
) -> tuple[list[Record], dict[str, str], list[tuple[Record, Record]]]:
    """Returns the new records, a map from the file's ids to the vault's, and each known record with the vault's own."""
    # A queue, since someone can say "ok" twice within the same minute.
    waiting = {identity: deque(known.get(identity, ())) for identity in (_identity(*line) for line in lines)}
    fresh: dict[str, Record] = {}
    ids: dict[str, str] = {}
    twins = []
    for record, is_local in lines:
        holder = fresh.get(record.id) or memory.get(record.id)
        if holder and _is_same(holder, record, is_local):
            ids[record.id] = holder.id
        elif queue := waiting[_identity(record, is_local)]:
            ids[record.id] = queue.popleft()
        else:
            if not _was_derived_here(memory, record, ids):
                ids[record.id] = new_id() if holder else record.id
                fresh[ids[record.id]] = replace(record, id=ids[record.id])
            continue
        if ours := memory.get(ids[record.id]):
            twins.append((record, ours))
    return list(fresh.values()), ids, twins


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


def _is_same(ours: Record, theirs: Record, by_the_clock: bool) -> bool:
    """Whether two records with equal ids are the same record.

    A derived record may have been revised, so its kind is enough. Messages must match, since another program's ids may
    simply collide.
    """
    if ours.kind != theirs.kind:
        return False
    return not isinstance(ours, Message) or _identity(ours, by_the_clock) == _identity(theirs, by_the_clock)


def _identity(record: Record, by_the_clock: bool) -> Hashable:
    """Returns what a record has in common with itself in another file: by the instant, or by the clock's reading."""
    at = record.at.replace(tzinfo=None) if by_the_clock else record.at
    match record:
        case Message():
            return at, record.text, record.conversation, record.role, record.speaker, alias_of(record.ref or "")
        case Checkpoint() | Change():
            return record.id
    return at, record.text, record.kind, getattr(record, "level", None)

"""The folders, files and conversations that stay private at every import, until the user takes the mark off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from assistant.forgetting.aliases import alias_of, caseless
from assistant.memory.privacy import PRIVATE_SOURCES
from assistant.memory.store import Memory
from storage.records import Message, Note, Title, digest, of_kind

Kind = Literal["path", "conversation"]
M = TypeVar("M", Message, Note)


class PrivateSource(Struct, frozen=True):
    kind: Kind
    name: str  # the path, or the conversation's id
    title: str | None = None


class PrivateSources:
    """The marks, as one import sees and changes them. Each is a digest, so that no forgotten name stays readable."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        with memory.vault() as vault:
            self._stored = msgspec.json.decode(vault.get_blob(PRIVATE_SOURCES) or b"[]", type=set[str])
        records = memory.records()
        self._marks = self._stored | {_mark("path", path) for path in _folders_marked_before(of_kind(records, Note))}
        imported = (said for said in of_kind(records, Message) if said.origin.via == "imported")
        self._wholly_private = set(_begun_in_private((alias_of(said.conversation), said) for said in imported))

    def covering(self, path: str) -> str | None:
        """Returns `path` or the nearest folder or zip above it that is marked, or None."""
        paths = with_parents(path) if self._marks else ()
        return next((one for one in paths if _mark("path", one) in self._marks), None)

    def has_conversation(self, name: str) -> bool:
        return alias_of(name) in self._wholly_private or _mark("conversation", name) in self._marks

    def put(self, kind: Kind, name: str) -> None:
        self._marks.add(_mark(kind, name))

    def adopt(self, marks: Iterable[str]) -> None:
        """Adds the marks that another vault has exported."""
        self._marks.update(marks)

    def take_off(self, kind: Kind, name: str) -> None:
        self._marks.discard(_mark(kind, name))
        if kind == "conversation":
            self._wholly_private.discard(alias_of(name))

    def save(self) -> None:
        """Stores the marks. Call this before committing the records that they cover."""
        if self._marks != self._stored:
            with self._memory.vault() as vault:
                vault.put_blob(PRIVATE_SOURCES, msgspec.json.encode(sorted(self._marks)))
            self._stored = set(self._marks)

    def listed(self) -> list[PrivateSource]:
        """Lists the marks under which memory holds something, since only a record can give a digest its name."""
        files = {note.place.path for note in self._memory.all(Note) if note.place}
        paths = {path for file in files for path in with_parents(file) if _mark("path", path) in self._marks}
        titles = {title.conversation: title.text for title in self._memory.all(Title)}
        names = dict.fromkeys(said.conversation for said in self._memory.all(Message))
        return [
            *(PrivateSource("path", path) for path in sorted(paths)),
            *(PrivateSource("conversation", id_, titles.get(id_)) for id_ in names if self.has_conversation(id_)),
        ]


def with_parents(path: str) -> list[str]:
    return [str(one) for one in (PurePath(path), *PurePath(path).parents)]


def _mark(kind: Kind, name: str) -> str:
    # Forgetting may give a folder or a conversation its alias.
    return digest([kind, *(caseless(name) if kind == "path" else [alias_of(name)])])


def _folders_marked_before(notes: Iterable[Note]) -> Iterator[str]:
    """Yields the folders and zips that came in private before marks were kept, when imports had no time either."""
    return _begun_in_private(
        (folder, note)
        for note in notes
        if note.place and not (note.origin.at or note.replaced_in)
        for folder in with_parents(note.place.path)[len(PurePath(note.place.file).parts) :][:1]
        if PurePath(folder).name == note.origin.file
    )


def _begun_in_private(members: Iterable[tuple[str, M]]) -> Iterator[str]:
    """Yields each name for which all that its first import brought is private."""
    groups: defaultdict[str, list[M]] = defaultdict(list)
    for name, record in members:
        groups[name].append(record)
    for name, records in groups.items():
        if all(record.private for record in records if record.origin.batch == records[0].origin.batch):
            yield name

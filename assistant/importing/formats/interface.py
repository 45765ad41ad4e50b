"""What a format provides: a way to recognise its files, and a way to read one."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from assistant.base.errors import InputError
from assistant.base.text import one_line
from assistant.importing.conversation import ExportedChat
from assistant.importing.document import Document, Section
from assistant.importing.files import SourceFile
from assistant.importing.reports import ImportRequest, Tally
from assistant.language.folding import folded
from models.errors import ModelUnavailable, TooLarge
from models.senses import Senses
from storage.records import Origin, Record

LOOKED_AT = 2**16


@dataclass(frozen=True)
class Sample:
    """A file whose format is to be told. Its start is read only if a format asks for it."""

    file: SourceFile
    is_named: bool  # by the user, and not merely found in a folder

    @cached_property
    def start(self) -> bytes:
        with self.file.opened() as stream:
            return stream.read(LOOKED_AT)

    @cached_property
    def text(self) -> str:
        return self.start.decode(json.detect_encoding(self.start), errors="replace")


class Line(NamedTuple):
    record: Record
    is_local: bool  # whether its time has no offset, and so is another instant in each time zone


class Transcript(NamedTuple):
    lines: list[Line]


# A number tells how many of the file's bytes have been read.
Content = Document | ExportedChat | Transcript | int


@dataclass(frozen=True)
class Context:
    """What a reader may need beside its file."""

    request: ImportRequest
    senses: Senses
    origin: Origin
    is_named: bool = True  # whether the user named the one file, and waits for it
    tally: Tally = field(default_factory=Tally)
    # Given the digest of a picture or a recording, returns what was made of it before.
    read_before: Callable[[str], Sequence[Section]] = lambda digest: ()

    def speaker(self, name: str, *also_called: str) -> str | None:
        """Returns the name under which someone's message is stored, which for the user is None."""
        name = one_line(name, 100)
        self.tally.speakers[name] += 1
        called = {folded(one_line(each)) for each in (name, *also_called)}
        if called.isdisjoint(folded(one_line(each)) for each in self.request.me):
            return name
        self.tally.has_met_the_user = True
        return None


@dataclass(frozen=True)
class Format:
    read: Callable[[SourceFile, Context], Iterable[Content]]
    suffixes: tuple[str, ...]  # that its files may have
    recognises: Callable[[Sample], object] = lambda sample: False  # by its content
    owns_its_suffixes: bool = True  # False if other formats have them too, so that only the content can tell
    may_lack_a_suffix: bool = False  # even in a folder
    gives_notes: bool = True  # only such a file can be attached to a message
    needs: str | None = None  # the name of a model that must have been fetched


@contextmanager
def damage_reported(kind: str) -> Iterator[None]:
    """A library can raise almost anything on a damaged file, and its message may quote the file."""
    try:
        yield
    except (InputError, ModelUnavailable):
        raise
    except TooLarge as error:
        raise InputError(str(error)) from error
    except Exception as error:
        raise InputError(f"it is not a readable {kind} ({type(error).__name__})") from error

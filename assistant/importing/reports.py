"""What front ends ask of an import, and what they are told about it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from assistant.importing.document import Document
from storage.records import Record, Time

KNOWN, FORGOTTEN, WITHOUT_SOURCES = "already here", "forgotten", "without their sources"
FORGOTTEN_PARTS, OUTDATED = "forgotten parts", "outdated events and contacts"
WITHOUT_TEXT, SYSTEM_LINES = "messages without text", "system lines"
MOST_SPEAKERS = 20


class ImportRequest(Struct, frozen=True):
    path: str
    own: bool = False  # whether the notes tell of the user's own life
    private: bool = False  # marks the path and its conversations private, which keeps their records from clients
    include_forgotten: bool = False
    dry_run: bool = False
    not_own: bool = False  # takes back an earlier `own`
    not_private: bool = False  # takes the marks off the path, and off all that is read from it
    me: tuple[str, ...] = ()  # the user's names or addresses in chats among people
    month_first: bool | None = None  # how to read a date that could be either
    may_be_empty: bool = False  # as a folder may that is to be watched


class ImportReport(Struct, frozen=True, tag="imported"):
    path: str
    batch: str
    added: int
    added_by_kind: dict[str, int]
    replaced: int  # sections of notes that have changed, and messages on branches that were left
    already_known: int
    forgotten: int
    without_sources: int
    skipped: dict[str, int]  # by reason, the three above included
    problems: tuple[str, ...]
    complete: bool  # False if an export could not be read to its end
    has_notes: bool
    skipped_files: dict[str, list[str]] = {}  # their names, by reason
    private: int = 0  # how many records were added as private, or became so
    unmarked: int = 0  # how many are private no longer
    speakers: tuple[str, ...] = ()  # who writes most in its chats among people, if the user is not known among them
    assumed_month_first: bool | None = None  # None unless the order of day and month had to be assumed


class Import(Struct, frozen=True):
    """What one import added that is still there."""

    batch: str
    file: str | None
    messages: int
    first_at: Time
    last_at: Time
    tasks: int = 0
    notes: int = 0
    shared: int = 0  # the records that it holds too, and an earlier import added


@dataclass
class Tally:
    """The running counts of an import, from which its report is made."""

    added: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    skipped_files: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    private_now: dict[str, bool] = field(default_factory=dict)  # by the id of each record that gains or loses its mark
    replaced: int = 0
    complete: bool = True
    has_notes: bool = False
    speakers: Counter[str] = field(default_factory=Counter)
    has_met_the_user: bool = False
    assumed_month_first: bool | None = None

    def add(self, records: Sequence[Record]) -> None:
        self.added.update(record.kind for record in records)
        self.private_now |= {record.id: True for record in records if getattr(record, "private", False)}

    def note(self, name: str, document: Document) -> None:
        """Takes in what the reader of a file of notes had to say."""
        self.has_notes = True
        self.skipped.update(document.left_out)
        if not document.sections:
            self.pass_over("empty files", name)
        for remark in document.remarks:
            self.remark(name, remark)

    def pass_over(self, reason: str, name: str) -> None:
        self.skipped[reason] += 1
        self.skipped_files[reason].append(name)

    def problem(self, reason: str, where: str, cause: object) -> None:
        self.skipped[reason] += 1
        self.remark(where, cause)

    def remark(self, where: str, what: object) -> None:
        self.problems.append(f"{where}: {str(what).rstrip('.')}.")

    def report(self, path: str, batch: str) -> ImportReport:
        return ImportReport(
            path=path,
            batch=batch,
            added=self.added.total(),
            added_by_kind=dict(self.added),
            replaced=self.replaced,
            already_known=self.skipped[KNOWN],
            forgotten=self.skipped[FORGOTTEN],
            without_sources=self.skipped[WITHOUT_SOURCES],
            skipped=dict(+self.skipped),
            problems=tuple(self.problems),
            complete=self.complete,
            has_notes=self.has_notes,
            skipped_files=dict(self.skipped_files),
            private=sum(self.private_now.values()),
            unmarked=sum(not private for private in self.private_now.values()),
            speakers=tuple(name for name, _ in self.speakers.most_common(MOST_SPEAKERS) if not self.has_met_the_user),
            assumed_month_first=self.assumed_month_first,
        )

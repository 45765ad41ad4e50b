"""What front ends ask of an import, and what they are told about it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from storage.records import Record, Time

KNOWN, FORGOTTEN, WITHOUT_SOURCES = "already here", "forgotten", "without their sources"
MOST_PROBLEMS = 100


class ImportRequest(Struct, frozen=True):
    path: str
    own: bool = False  # whether the notes tell of the user's own life
    private: bool = False  # marks the records private, which keeps them from clients
    include_forgotten: bool = False
    dry_run: bool = False


class ImportReport(Struct, frozen=True, tag="imported"):
    path: str
    batch: str
    added: int
    added_by_kind: dict[str, int]
    replaced: int  # sections of notes that have changed
    already_known: int
    forgotten: int
    without_sources: int
    skipped: dict[str, int]  # by reason, the three above included
    problems: tuple[str, ...]
    complete: bool  # False if an export could not be read to its end
    has_notes: bool


class Import(Struct, frozen=True):
    """What one import added that is still there."""

    batch: str
    file: str | None
    messages: int
    first_at: Time
    last_at: Time
    tasks: int = 0
    notes: int = 0


@dataclass
class Tally:
    """The running counts of an import, from which its report is made."""

    added: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    replaced: int = 0
    complete: bool = True
    has_notes: bool = False

    def add(self, records: Sequence[Record]) -> None:
        self.added.update(record.kind for record in records)

    def problem(self, reason: str, where: str, cause: object) -> None:
        self.skipped[reason] += 1
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(f"{where}: {str(cause).rstrip('.')}.")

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
        )

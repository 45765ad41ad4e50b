"""A result of recall, in a module of its own so that an attached command need not import the ranking."""

from msgspec import Struct

from storage.records import Record, Span


class Hit(Struct, frozen=True):
    record: Record
    passage: Span
    why: dict[str, float]  # what each signal adds to the score
    standing: float  # the factor for the kind of passage, already included in each value of `why`
    similarity: float
    relevance: float | None = None  # the reranker's log-odds

    @property
    def score(self) -> float:
        return sum(self.why.values())

    @property
    def text(self) -> str:
        return self.record.text[slice(*self.passage)]

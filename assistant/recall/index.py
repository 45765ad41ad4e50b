"""Every passage of every record, searchable by keyword and by vector. It exists only in RAM."""

from array import array
from collections.abc import Iterable

from assistant.language.terms import terms
from assistant.language.text import passages, sentences
from assistant.recall.keywords import KeywordIndex
from assistant.recall.vectors import Recallable, VectorIndex, searchable_text, vectors_of
from storage.records import Fact, Message, Record, Span, Summary
from storage.rows import Entry

# Replies, questions and summaries echo the statement that is wanted, and must not crowd it out.
REPLY_WEIGHT = 0.6
QUESTION_WEIGHT = 0.5
DIGEST_WEIGHT = 0.75


class Index:
    def __init__(self, embedder: str, entries: Iterable[Entry]) -> None:
        self._embedder = embedder
        self._known: dict[str, tuple[Record, range]] = {}
        self.passages: list[tuple[str, Span]] = []
        self.weights = array("f")
        self.keywords = KeywordIndex()
        self.vectors = VectorIndex()
        for entry in entries:
            self.put(entry)

    def put(self, entry: Entry) -> None:
        record = entry.record
        if not isinstance(record, Recallable):
            return
        embedding = entry.embedding if entry.embedding and entry.embedding.embedder == self._embedder else None
        spans = embedding.passages if embedding else passages(record.text)
        before, rows = self._known.get(record.id, (None, range(0)))
        if not before or before.text != record.text or spans != tuple(self.passages[row][1] for row in rows):
            self.remove(record.id)
            rows = self._append(record, spans)
        self._known[record.id] = record, rows
        if embedding:
            self.vectors.put(rows.start, vectors_of(embedding))

    def remove(self, record_id: str) -> None:
        for row in self._known.pop(record_id, (None, range(0)))[1]:
            self.weights[row] = 0

    def _append(self, record: Record, spans: Iterable[Span]) -> range:
        start = len(self.passages)
        for span in spans:
            self.passages.append((record.id, span))
            self.weights.append(_weight(record, span))
            self.keywords.append(terms(searchable_text(record, span)))
        return range(start, len(self.passages))


def _weight(record: Record, span: Span) -> float:
    if isinstance(record, Summary) and record.level != "conversation" and len(record.sources) == 1:
        return 0.0  # it only repeats its child
    if not isinstance(record, Message):
        return 1.0 if isinstance(record, Fact) else DIGEST_WEIGHT
    if record.role == "assistant":
        return REPLY_WEIGHT
    only_asks = all(sentence.endswith(("?", "？")) for sentence in sentences(record.text[slice(*span)]))
    return QUESTION_WEIGHT if only_asks else 1.0

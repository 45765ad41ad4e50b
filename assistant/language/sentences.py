"""Cuts text into sentences and passages."""

import re
from collections.abc import Iterator

from storage.records import Span

PASSAGE_CHARACTERS = 500

_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)" for word in ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "vs", r"e\.g", r"i\.e")
)
_SENTENCE_END = re.compile(rf"(?<=[.!?]){_ABBREVIATIONS}[\"”')]*\s+|[。！？]|\n")


def sentences(text: str) -> list[str]:
    return [sentence for start, end in sentence_spans(text) if (sentence := text[start:end].strip())]


def passages(text: str) -> tuple[Span, ...]:
    """Cuts `text` into consecutive spans of whole sentences, each short enough for one vector to represent."""
    spans: list[Span] = []
    for start, end in sentence_spans(text):
        if spans and end - spans[-1][0] <= PASSAGE_CHARACTERS:
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple(spans)


def sentence_spans(text: str) -> Iterator[Span]:
    """Yields the spans of the sentences, which together cover all of `text`.

    A sentence longer than a passage is cut, at a space if possible.
    """
    start = 0
    for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
        while end - start > PASSAGE_CHARACTERS:
            limit = start + PASSAGE_CHARACTERS
            cut = text.rfind(" ", start + PASSAGE_CHARACTERS // 2, limit) + 1 or limit
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = end

"""Checking and cutting text."""

import re
from collections.abc import Iterator

from assistant.base.errors import InputError
from storage.records import Span

LONGEST_TEXT = 1_000_000
PASSAGE_CHARACTERS = 500

_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)" for word in ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "vs", r"e\.g", r"i\.e")
)
_SENTENCE_END = re.compile(rf"(?<=[.!?]){_ABBREVIATIONS}[\"”')]*\s+|[。！？]|\n")


def checked(text: str) -> str:
    """Returns `text` if it can be stored."""
    if not text.strip():
        raise InputError("There is no text.")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The text is longer than the limit of {LONGEST_TEXT:,} characters. Split it up.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError("The text is not valid UTF-8.") from error
    return text


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(text.split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def sentences(text: str) -> list[str]:
    return [sentence for start, end in sentence_spans(text) if (sentence := text[start:end].strip())]


def passages(text: str) -> tuple[Span, ...]:
    """Consecutive stretches of whole sentences, each short enough for one vector to stand for it."""
    spans: list[Span] = []
    for start, end in sentence_spans(text):
        if spans and end - spans[-1][0] <= PASSAGE_CHARACTERS:
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple(spans)


def sentence_spans(text: str) -> Iterator[Span]:
    """They cover all of `text`. A sentence longer than a passage is cut, at a space if it has one."""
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

"""Cuts a note into the parts that can be taken out singly: paragraphs, list items, and lines that stand alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from storage.records import Span

# A line of this length that stops in the middle of a sentence was wrapped.
WRAPPED_CHARACTERS = 50
WORDS_OF_PROSE = 3

_LINE = re.compile(r"^.*\S.*$", re.MULTILINE)
_LAYOUT = re.compile(r"(?:[\s!-/:-@\[-`{-~•☐]|(?<!\d)\d{1,2}[.)](?!\d))*+")
_ITEM = re.compile(r"[\s>]*(?:[-*+•☐]\s|\d+[.)]\s|\||```)")
_FINISHED = re.compile(r"[.!?。！？:：][\"”’')*_]*\s*$")
_LEADS_IN = re.compile(r"[:：?？][*_]*\s*$")


def is_layout(text: str) -> bool:
    """Whether `text` says nothing, as a list's marker, a rule or a code fence does."""
    return bool(_LAYOUT.fullmatch(text))


def paragraph_spans(text: str) -> list[Span]:
    """Returns the spans of the parts of `text`. Blank lines and lines of mere layout belong to no part."""
    spans: list[Span] = []
    before = ""
    for line in _LINE.finditer(text):
        if is_layout(line[0]):
            continue
        runs_on = (
            spans and spans[-1][1] + 1 == line.start() and _runs_on(text[spans[-1][0] : line.start()], before, line[0])
        )
        spans.append((spans.pop()[0] if runs_on else line.start(), line.end()))
        before = line[0]
    return spans


def spans_under(text: str, spans: Sequence[Span], lead: Span) -> Iterator[Span]:
    """Yields the parts that belong to `lead`: those indented below, or the block that its colon or question opens."""
    words = text[slice(*lead)]
    opens = bool(_LEADS_IN.search(words))
    for previous, span in pairwise(spans[spans.index(lead) :]):
        part = text[slice(*span)]
        opens &= previous == lead or "\n\n" not in text[previous[1] : span[0]]
        opens &= not (_ITEM.match(words) and _ITEM.match(part))
        if not (opens or _indent(part) > _indent(words)):
            return
        yield span


def _runs_on(paragraph: str, line: str, following: str) -> bool:
    """Whether `following` goes on with the sentence in `line`, which ends `paragraph` so far."""
    if _ITEM.match(following) or _FINISHED.search(line):
        return False
    opening = paragraph if len(line.split()) >= WORDS_OF_PROSE else line
    first, next_first = (next(filter(str.isalnum, one), "") for one in (opening, following))
    return len(line) >= WRAPPED_CHARACTERS or (first.isupper() and not next_first.isupper())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

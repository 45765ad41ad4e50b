"""Narrows the assistant's earlier replies, which are long, to the lines that a question asks for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.answers.evidence import SURE
from assistant.answers.excerpts import Excerpt
from assistant.base.text import one_line
from assistant.inference.runtime import Runtime
from assistant.language.locale import ENGLISH
from assistant.language.numbers import with_digits
from assistant.language.questions import is_question
from assistant.language.sentences import passages, sentences
from assistant.language.terms import terms
from assistant.recall.query import Query
from models.finder import Finding
from storage.records import Message

REPLIES_READ, LINES_RERANKED, LINES_READ, LINES_KEPT = 4, 40, 5, 2
# What a point of recall's score, and of the finder's confidence, is worth on the reranker's scale.
FOR_THE_REPLY, FOR_THE_FINDER, FOR_A_RARE_WORD = 3.0, 0.5, 2.0
SHORT_LINE, LEAST_SHARED = 60, 1 / 3
_RANK = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)\b")
_ANY_RANK = r"\d\d?"
_END_OF_A_LIST = re.compile(
    r"\bthe (?:first|last) (?!time|list)(?:\w+ ){1,4}?(?:on|in|of) (?:\w+ ){1,2}list\b", re.IGNORECASE
)
_BEFORE_AN_ITEM = re.compile(r"(?<=[.!:]) +(?=\d\d?\. )")
_EMPHASIS = re.compile(r"\*\*|__|^[*•#-]+ ", re.MULTILINE)


def lines_asked_for(query: Query, found: Sequence[Excerpt], runtime: Runtime) -> list[Excerpt]:
    """Returns the best lines of the replies among `found`, each with the finder's answer."""
    replies = [each for each in found if isinstance(each.record, Message) and each.record.role == "assistant"]
    parts = sentences(query.text) or [query.text]
    question = next(filter(is_question, reversed(parts)), parts[-1])
    # A conversation may hold several lists, which their opening lines tell apart.
    by_opening = sorted(replies[:REPLIES_READ], key=lambda each: -_share_in_its_opening(each, query))
    if item := _numbered_item(question, by_opening):
        return [item]
    lines = [line for reply in replies[:REPLIES_READ] for line in _lines_of(reply)]
    # The words that only a line or two have are what tells those from the others, which are all on the subject.
    shared = {line.words: set(terms(question)).intersection(terms(line.words)) for line in lines}
    uses = Counter(term for words in shared.values() for term in words)
    rarity = {line: sum(1 / uses[term] for term in words) for line, words in shared.items()}
    lines = sorted(lines, key=lambda line: -len(shared[line.words]) - rarity[line.words] - line.score)[:LINES_RERANKED]
    scores = runtime.reranker.scores(question, [line.words for line in lines]).tolist()
    scores = [score + FOR_A_RARE_WORD * rarity[line.words] for line, score in zip(lines, scores, strict=True)]
    lines = sorted((replace(line, relevance=score) for line, score in zip(lines, scores, strict=True)), key=_promise)
    findings = runtime.finder.find(question, [line.words for line in lines[:LINES_READ]])
    read = (replace(line, finding=finding) for line, finding in zip(lines, findings, strict=False))
    return sorted(read, key=lambda line: _promise(line) - FOR_THE_FINDER * max(line.confidence, -10))[:LINES_KEPT]


def _share_in_its_opening(reply: Excerpt, query: Query) -> float:
    share = len(query.terms.intersection(terms(_plain(reply).partition("\n")[0]))) / max(len(query.terms), 1)
    return share if share >= LEAST_SHARED else 0


def _promise(line: Excerpt) -> float:
    return -(line.relevance or 0) - FOR_THE_REPLY * line.score


def _numbered_item(question: str, replies: Sequence[Excerpt]) -> Excerpt | None:
    """Finds "the fourth" in a numbered list, which no model of this size can count its way to."""
    rank = _RANK.search(with_digits(question, ENGLISH))
    if (not rank or rank[1] == "1") and not _END_OF_A_LIST.search(question):  # "first" and "last" have other uses
        return None
    item = re.compile(rf"^\W{{0,3}}{rank[1] if rank else _ANY_RANK}[.)] +(.+)", re.MULTILINE)
    for reply in replies:
        if items := item.findall(_plain(reply)):
            words = one_line(items[0 if rank else -1], 300)
            return replace(reply, words=words, finding=Finding(re.split(r":| [-–—] ", words)[0], SURE), relevance=0)
    return None


def _plain(reply: Excerpt) -> str:
    """Returns a reply without its marks, and with each numbered item on a line of its own."""
    return _BEFORE_AN_ITEM.sub("\n", _EMPHASIS.sub("", reply.record.text))


def _lines_of(reply: Excerpt) -> Iterator[Excerpt]:
    """A short line, such as an item of a list, comes after the line that heads it."""
    heading = ""
    for line in filter(None, map(str.strip, _plain(reply).splitlines())):
        lead = f"{heading} " if len(line) <= SHORT_LINE and line != heading else ""
        yield from (replace(reply, words=lead + line[start:end]) for start, end in passages(line))
        heading = one_line(line, 2 * SHORT_LINE) if line.endswith(":") else heading

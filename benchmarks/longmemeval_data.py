"""LongMemEval (Wu et al.; MIT): questions about a user's past chats, and a judge of replies that needs no model."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from assistant.language.numbers import numbers
from assistant.language.sentences import sentences
from assistant.language.terms import terms
from benchmarks.answers import ADMITS
from storage.records import Message

QUESTIONS_IN_A_POOL = 20
COMPOUND = ("multi-session", "temporal-reasoning")
# Code cannot judge a long reference, nor these, which describe a good reply and do not give one.
LONGEST_REFERENCE_WORDS = 6
UNJUDGED = "single-session-preference"


@dataclass(frozen=True)
class Case:
    question: str
    references: tuple[str, ...]  # each is a right answer; there are none if the chats hold no answer
    asked_at: datetime
    is_compound: bool


@dataclass(frozen=True)
class Pool:
    """Questions whose chats share a vault."""

    messages: list[Message]
    cases: list[Case]


def read_pools(path: Path) -> Iterator[Pool]:
    entries = list(filter(_can_be_judged, json.loads(path.read_text(encoding="utf-8"))))
    random.Random(0).shuffle(entries)  # so that the first few pools are a fair sample of the types
    for start in range(0, len(entries), QUESTIONS_IN_A_POOL):
        some = entries[start : start + QUESTIONS_IN_A_POOL]
        yield Pool([message for entry in some for message in _messages(entry)], list(map(_case, some)))


def admits(reply: str) -> bool:
    return bool(re.search(ADMITS, reply.replace("’", "'").replace("*", ""), re.IGNORECASE))


def is_right(case: Case, reply: str) -> bool:
    if not case.references:
        return admits(reply)
    # An admission tends to repeat the question, and with it the right option.
    return not admits(reply) and any(_agrees(reply, reference, case.question) for reference in case.references)


def _agrees(reply: str, reference: str, question: str) -> bool:
    # `numbers` passes over a lone "one", which as an answer is a count.
    if wanted := numbers(reference) or ({"1"} if terms(reference)[:1] == ["one"] else set()):
        said = numbers(reply) | (wanted & {"1"} if "one" in terms(reply) else set())
        return wanted <= said and len(said - wanted - numbers(question)) <= 1
    wanted, said = set(terms(reference)), set(terms(reply))
    if not wanted:  # "No" has no content words
        return _words(reference) <= _words(reply)
    return 3 * len(wanted & said) >= 2 * len(wanted) and not _prefers_another_option(said, wanted, question)


def _prefers_another_option(said: set[str], wanted: set[str], question: str) -> bool:
    """Options can share most of their words, as "the red road bike" and "the blue road bike" do."""
    before, is_choice, after = question.rpartition(" or ")
    if not is_choice:
        return False
    options = set(terms(re.split(r"[,:?] ", before.rstrip(","))[-1])), set(terms(after))
    other, own = sorted(options, key=lambda option: len(option & wanted))
    return bool(own & wanted) and len(said & (other - own - wanted)) > len(said & (own - other))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _references(entry: dict[str, Any]) -> tuple[str, ...]:
    if entry["question_id"].endswith("_abs"):
        return ()
    first, *others = sentences(str(entry["answer"]))
    # "7 days. 8 days (including the last day) is also acceptable." allows "8 days".
    alternatives = (re.split(r"\(|\b(?:is|are) (?:also )?acceptable", one)[0] for one in others if "acceptable" in one)
    return first, *filter(_words, alternatives)


def _can_be_judged(entry: dict[str, Any]) -> bool:
    is_short = all(len(first.split()) <= LONGEST_REFERENCE_WORDS for first in _references(entry)[:1])
    return is_short and entry["question_type"] != UNJUDGED


def _case(entry: dict[str, Any]) -> Case:
    return Case(
        entry["question"], _references(entry), _time(entry["question_date"]), entry["question_type"] in COMPOUND
    )


def _messages(entry: dict[str, Any]) -> Iterator[Message]:
    for number, (date, chat) in enumerate(zip(entry["haystack_dates"], entry["haystack_sessions"], strict=True)):
        began, name = _time(date), f"{entry['question_id']}-{number}"
        for seconds, turn in enumerate(chat):
            at = began + timedelta(seconds=seconds)
            yield Message(text=turn["content"], at=at, conversation=name, role=turn["role"])


def _time(text: str) -> datetime:
    """Reads "2023/05/30 (Tue) 23:40", without the weekday, which `strptime` reads by the locale."""
    return datetime.strptime(re.sub(r" \(\w+\)", "", text), "%Y/%m/%d %H:%M").astimezone()

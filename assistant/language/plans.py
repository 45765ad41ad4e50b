"""Finds the appointments that a message mentions."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from assistant.base.zones import Zone
from assistant.language.clause import NO_ROLE, Clause
from assistant.language.detection import locale_of
from assistant.language.locale import ENGLISH
from assistant.language.parser import Parser
from assistant.language.statements import own_sentences
from assistant.language.times.dates import days_named
from assistant.language.times.moments import Moment, moment_of
from assistant.language.times.words import kinds_of
from storage.records import Message

LEAST_PLAN, SENTENCES_READ = 0.5, 6
_OF_A_DAY = {"weekday", "month name", "day", "part", "ordinal", "number", "unit"}


class Plan(NamedTuple):
    what: str
    moment: Moment


def plans_in(message: Message, parser: Parser, zone: Zone) -> Iterator[Plan]:
    """Yields each appointment that is still to come, and whose day is clear."""
    today = zone.wall_clock(message.at).date()
    for sentence in own_sentences(message)[:SENTENCES_READ]:
        locale = locale_of(sentence)
        may_name_a_day = any(kinds_of(word, locale) & _OF_A_DAY for word in sentence.split())  # spares the embedder
        days = days_named(sentence, today) if locale == ENGLISH else []
        is_over = days and max(days) < today  # as in "I had the dentist on Monday"
        if may_name_a_day and not is_over and parser.acts(sentence)["plan"] >= LEAST_PLAN:
            clause = parser.read_as(sentence, "plan", locale)
            moment = moment_of(clause["when"], message.at, zone=zone, locale=clause.locale)
            if moment and moment.names_the_day and moment.due > message.at:
                yield Plan(_matter_of(clause) or sentence, moment)


def _matter_of(clause: Clause) -> str:
    """Returns what is planned, from the part of the sentence that has its time, and with no word of content missing."""
    parts = (list(run) for _, run in itertools.groupby(clause.words, lambda word: clause.text[word.start] in ",;"))
    timed = next((part for part in parts if {"what", "when"} <= {word.role for word in part}), None)
    if not timed:
        return clause["what"]
    kept = [at for at, word in enumerate(timed) if word.role == "what" or (word.role == NO_ROLE and word.is_content)]
    time_starts = next(at for at, word in enumerate(timed) if word.role == "when")
    if any(word.role == "what" for word in timed[:time_starts]):  # what runs on after the time is other news
        kept = [at for at in kept if at < time_starts or timed[time_starts - 1].role == "what"]
    ends_in_a_verb = clause.text[timed[time_starts - 1].start : timed[time_starts - 1].end].endswith("ing")
    within = timed[kept[0] : max(kept[-1] + 1, time_starts * ends_in_a_verb)]
    marked = (word if word.role == "when" else replace(word, role="what") for word in within)
    return replace(clause, words=tuple(marked))["what"]

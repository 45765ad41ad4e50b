"""Finds the appointments that a message mentions."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.base.zones import Zone
from assistant.language.detection import locale_of
from assistant.language.parser import Parser
from assistant.language.statements import own_sentences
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
    for sentence in own_sentences(message)[:SENTENCES_READ]:
        locale = locale_of(sentence)
        may_name_a_day = any(kinds_of(word, locale) & _OF_A_DAY for word in sentence.split())  # spares the embedder
        if may_name_a_day and parser.acts(sentence)["plan"] >= LEAST_PLAN:
            clause = parser.read_as(sentence, "plan", locale)
            moment = moment_of(clause["when"], message.at, zone=zone, locale=clause.locale)
            if moment and moment.names_the_day and moment.due > message.at:
                yield Plan(clause["what"] or sentence, moment)

"""Gives a remark such as "her number is 555 0101" the one before it, which says who she is."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from assistant.answers.excerpts import Excerpt
from assistant.language.cues import key_terms, names
from assistant.language.slips import JUST_SAID_SECONDS
from assistant.language.subjects import people_in
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates
from assistant.language.voice import OTHERS
from assistant.recall.query import Query
from storage.records import Message

LONGEST_REMARK, WORDS_BEFORE_A_PRONOUN, TURNS_BACK = 160, 2, 3
_ON_LISTS = frozenset({"add", "tick", "read"})


def with_antecedents(
    excerpts: Sequence[Excerpt], query: Query, conversation: Callable[[str], Sequence[Message]]
) -> list[Excerpt]:
    """Joins two excerpts where the question has words of each. The readers, not code, then judge who is meant."""

    def joined(excerpt: Excerpt) -> Excerpt:
        said, own = excerpt.record, query.terms.intersection(terms(excerpt.words))
        if not (isinstance(said, Message) and own and not excerpt.mended and _leans(said)):
            return excerpt
        before = _antecedent(said, conversation(said.conversation))
        told = (
            each for each in excerpts if before and each.messages == {before.id} and not (each.until or each.mended)
        )
        lead = next((each for each in told if (key_terms(each.words) & query.terms) - own), None)
        if not lead or own <= set(terms(lead.words)) or len(lead.words) > LONGEST_REMARK:
            return excerpt
        return replace(excerpt.reworded(f"{lead.words.rstrip('.')}. {excerpt.words}"), mended=lead.record.id)

    return list(map(joined, excerpts))


def _leans(said: Message) -> bool:
    """Whether the user's message opens with a pronoun, and names nobody."""
    if said.role != "user" or said.speaker or said.pasted or len(said.text) > LONGEST_REMARK:
        return False
    opening = " ".join(said.text.split()[: WORDS_BEFORE_A_PRONOUN + 1])
    return bool(OTHERS.search(opening)) and not (people_in(opening) or names(without_dates(opening)))


def _antecedent(said: Message, conversation: Sequence[Message]) -> Message | None:
    """Returns the last message before `said` that neither leans on another itself nor is about a list."""
    own = (each for each in conversation if each.role == "user" and each.at.date() == said.at.date())
    earlier = list(itertools.takewhile(lambda each: each.id != said.id, own))[-TURNS_BACK:]
    recent = (each for each in reversed(earlier) if (said.at - each.at).total_seconds() <= JUST_SAID_SECONDS)
    return next((each for each in recent if not _leans(each) and _ON_LISTS.isdisjoint(each.acts)), None)

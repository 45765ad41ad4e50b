"""Works out from the excerpts what a small model cannot: a date, a list, a count, the first or the last."""

from collections.abc import Iterable, Sequence
from datetime import date

from assistant.answers.excerpts import Excerpt
from assistant.base.clock import spell_day
from assistant.language.cues import ADDITION, NEGATION, closest, key_terms
from assistant.language.numbers import numbers
from assistant.language.questions import asks_when_it_will_be, form_of
from assistant.language.sentences import sentences
from assistant.language.tense import concerns_time
from assistant.language.terms import terms
from assistant.language.times.dates import mentions, without_dates
from assistant.language.times.periods import spell_mention
from assistant.recall.query import Query
from assistant.recall.search import day_of

# On the finder's scale.
LEAST_ITEM, LEAST_ALONE, LEAST_FOR_A_NUMBER = -2.0, 0.0, 3.0
LEAST_FOR_A_FURTHER_ANSWER = 4.0
ITEM_TOPIC = 0.6
LONG_STEM = 6


def worked_out(query: Query, excerpts: Sequence[Excerpt]) -> str | None:
    """Returns the answer as far as code can work it out, or None. `excerpts` must have the best first."""
    form = form_of(query.text)
    plural = form in ("list", "count")
    answering = [
        excerpt
        for excerpt in excerpts
        if excerpt.confidence >= LEAST_ITEM or (plural and _is_of_the_kind(excerpt, query))
    ]
    if query.order and answering:
        excerpts = answering = [(min if query.order == "first" else max)(answering, key=day_of_excerpt)]
    if not excerpts or form == "yes or no":
        return None
    if form == "date":
        return _date_in(excerpts[0], query)
    items = _distinct((excerpt.finding.text.rstrip(".") for excerpt in answering if excerpt.finding), query)
    if form == "count" and told_number(excerpts[0]):
        return excerpts[0].answer
    if form == "count":
        return f"{len(items)} ({', '.join(items)})" if items[1:] and not numbers(" ".join(items)) else None
    best = excerpts[0]
    adds_to_another = not best.until and any(
        ADDITION.search(excerpt.words) for excerpt in answering if not excerpt.speaker
    )
    if items[1:] and (plural or adds_to_another):
        return ", ".join(items)
    # Nothing marks what has changed in other people's chats, so each sure answer may be a part of the whole.
    sure = (
        each.answer.rstrip(".") for each in answering if each.speaker and each.confidence >= LEAST_FOR_A_FURTHER_ANSWER
    )
    if len(further := _distinct(sure, query)) > 1:
        return ", ".join(further)
    # The finder cannot tell that an excerpt is of the past, so it doubts that the excerpt says what was so "before".
    if best.finding and (best.until or best.confidence >= LEAST_ALONE) and _distinct([best.finding.text], query):
        return best.finding.text
    return None


def told_number(excerpt: Excerpt) -> bool:
    """Whether the finder is sure that the excerpt has a number which answers the question."""
    return excerpt.confidence >= LEAST_FOR_A_NUMBER and bool(numbers(without_dates(excerpt.answer)))


def _is_of_the_kind(excerpt: Excerpt, query: Query) -> bool:
    """Whether the excerpt may hold an item of the list that is asked for.

    The finder doubts that one item answers a question in the plural, though it points to the right words.
    """
    shares_a_word = bool(key_terms(excerpt.words) & query.terms)
    return not excerpt.speaker and (excerpt.topic >= ITEM_TOPIC or excerpt.is_related or shares_a_word)


def day_of_excerpt(excerpt: Excerpt) -> date:
    return day_of(excerpt.record, excerpt.words)


def _date_in(excerpt: Excerpt, query: Query) -> str | None:
    """Returns the date that the excerpt names nearest to what was asked about, or else the day on which it was said."""
    if ahead := days_ahead(excerpt, query):
        return ahead[0]
    dated = [sentence for sentence in sentences(excerpt.words) if any(mentions(sentence, excerpt.said_on))]
    if sentence := closest(query.text, dated):
        spelt = [spell_mention(each, sentence, excerpt.said_on) for each in mentions(sentence, excerpt.said_on)]
        return max(spelt, key=lambda day: len(numbers(day) & numbers(excerpt.answer)))  # of two, the finder's
    if excerpt.confidence >= LEAST_ALONE and concerns_time(excerpt.answer):  # as "a few years ago" does
        return f"{excerpt.answer} (said on {spell_day(excerpt.said_on)})"
    is_of_a_habit = asks_when_it_will_be(query.text) and not excerpt.speaker
    return excerpt.stored_date or (None if is_of_a_habit else spell_day(excerpt.said_on))


def days_ahead(excerpt: Excerpt, query: Query) -> list[str]:
    """Returns the days to come that an excerpt names, if the question asks when something will be."""
    said, today = excerpt.said_on, query.today.isoformat()
    affirmed = [each for each in sentences(excerpt.words) if not NEGATION.search(each)]
    named = ((mention, sentence) for sentence in affirmed for mention in mentions(sentence, said))
    days = [
        spell_mention(mention, sentence, said)
        for mention, sentence in named
        if mention.iso >= today[: len(mention.iso)]
    ]
    return days if asks_when_it_will_be(query.text) and len(set(days)) == 1 else []


def _distinct(items: Iterable[str], query: Query) -> list[str]:
    seen: set[str] = set()
    kept = []
    # The stems of "allergies" and "allergic" differ by their ending.
    asked = tuple(term[:LONG_STEM] for term in query.terms if len(term) >= LONG_STEM)
    for item in items:
        own = {term for term in terms(item) if not term.startswith(asked)} - query.terms
        if own and seen.isdisjoint(own):
            kept.append(item)
            seen |= own
    return kept

"""Settles which words of a request are its time. The tagger proposes, and the reader of times has the last word."""

import itertools
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from assistant.language.clause import NO_ROLE, Clause
from assistant.language.locale import Locale
from assistant.language.times.words import kinds_of

# A word that the tagger gives this chance of being part of the time is never silently left out of it.
LEAST_DOUBT, SURE = 0.3, 0.8
MOST_WORDS_MOVED = 4
_UNMISTAKABLE = {"weekday", "day"}  # unlike "lunch"


def with_whole_time(
    clause: Clause, is_a_time: Callable[[str], bool], is_complete: Callable[[str], bool] | None = None
) -> Clause:
    """Returns the clause with every word of its time in the role `when`, and no other word.

    If no such choice can be read, all the doubtful words are in it, so that nothing is set from part of a time.
    """
    texts = [clause.text[word.start : word.end] for word in clause.words]
    telling = {place for place, text in enumerate(texts) if _tells_the_time(text, clause.locale)}
    tagged = {place for place, word in enumerate(clause.words) if word.role == "when"}
    doubtful = {place for place, word in enumerate(clause.words) if word.chances["when"] >= LEAST_DOUBT}
    stray = {place for place, word in enumerate(clause.words) if word.role == NO_ROLE and place in telling}
    widest = tagged | doubtful | stray
    needed = widest & telling
    sure = {place for place in widest if clause.words[place].chances["when"] >= SURE} | needed
    options = (*_choices(widest, tagged, len(texts)), *_runs(widest), sure)
    choices = (_with_time(clause, places) for places in options if places >= needed)
    if found := next((each for each in choices if is_a_time(each["when"])), None):
        return found
    # Beside a time that is complete, another belongs to the subject: "at 9 tomorrow to book a table for 7 on Friday".
    for run in _runs(widest):
        others = widest - run
        if (
            is_complete
            and is_complete(_with_time(clause, run)["when"])
            and others
            and clause.words[min(others) - 1].role == "what"
        ):
            words = (
                replace(w, role="what") if at in others else w for at, w in enumerate(_with_time(clause, run).words)
            )
            return replace(clause, words=tuple(words))
    return _with_time(clause, widest)


def _choices(widest: set[int], tagged: set[int], count: int) -> Iterator[set[int]]:
    """Yields the likeliest first. A time that cannot be read may lack some words that stand beside it."""
    yield from (widest, tagged)
    for extra in range(1, MOST_WORDS_MOVED + 1) if widest else ():
        for place in sorted(widest):
            for step in (-1, 1):
                if place + step not in widest and 0 <= place + step * extra < count:
                    yield widest | {place + step * distance for distance in range(1, extra + 1)}


def _runs(places: set[int]) -> Iterator[set[int]]:
    """Yields each unbroken run of the places."""
    for _, run in itertools.groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0]):
        yield {place for _, place in run}


def _tells_the_time(word: str, locale: Locale) -> bool:
    return word[0].isdigit() or (len(word) > 3 and bool(kinds_of(word, locale) & _UNMISTAKABLE))


def _with_time(clause: Clause, places: Collection[int]) -> Clause:
    words = (
        replace(word, role="when" if place in places else NO_ROLE if word.role == "when" else word.role)
        for place, word in enumerate(clause.words)
    )
    return replace(clause, words=tuple(words))

"""What code works out from the notes, since a small model cannot: a date, a list, a count, the first or the last."""

from collections.abc import Iterable, Sequence
from datetime import date

from assistant.answers.notes import Note
from assistant.clock import spell_day
from assistant.language.cues import ADDITION, closest, key_terms, numbers
from assistant.language.dates import mentions
from assistant.language.periods import spell_mention
from assistant.language.questions import form_of
from assistant.language.terms import terms
from assistant.language.text import sentences
from assistant.recall.query import Query
from assistant.recall.search import day_of

# On the finder's scale.
LEAST_ITEM, LEAST_ALONE = -2.0, 0.0
ITEM_TOPIC = 0.6


def worked_out(query: Query, notes: Sequence[Note]) -> str | None:
    """`notes` have the best first."""
    form = form_of(query.text)
    answering = [
        note
        for note in notes
        if note.confidence >= LEAST_ITEM or (form in ("list", "count") and _is_of_the_kind(note, query))
    ]
    if query.order and answering:
        notes = answering = [(min if query.order == "first" else max)(answering, key=day_of_note)]
    if not notes or form == "yes or no":
        return None
    if form == "date":
        return _date_in(notes[0], query)
    if notes[0].until and notes[0].finding and form == "other":
        return notes[0].finding.text
    items = _distinct((note.finding.text.rstrip(".") for note in answering if note.finding), query)
    if form == "count":
        return f"{len(items)} ({', '.join(items)})" if items[1:] and not numbers(" ".join(items)) else None
    if len(items) > 1 and (form == "list" or any(ADDITION.search(note.words) for note in answering)):
        return ", ".join(items)
    return notes[0].finding.text if notes[0].finding and notes[0].confidence >= LEAST_ALONE else None


def _is_of_the_kind(note: Note, query: Query) -> bool:
    """The finder doubts that one item answers a question in the plural, though it points to the right words."""
    return not note.speaker and (
        note.topic >= ITEM_TOPIC or note.is_related or bool(key_terms(note.words) & query.terms)
    )


def day_of_note(note: Note) -> date:
    return day_of(note.record, note.words)


def _date_in(note: Note, query: Query) -> str:
    """The time that the note names, nearest to what was asked about, or else the day on which it was said."""
    dated = [sentence for sentence in sentences(note.words) if any(mentions(sentence, note.said_on))]
    if sentence := closest(query.text, dated):
        return spell_mention(next(mentions(sentence, note.said_on)), sentence, note.said_on)
    return note.stored_date or spell_day(note.said_on)


def _distinct(items: Iterable[str], query: Query) -> list[str]:
    seen: set[str] = set()
    kept = []
    for item in items:
        if seen.isdisjoint(own := set(terms(item)) - query.terms) and own:
            kept.append(item)
            seen |= own
    return kept

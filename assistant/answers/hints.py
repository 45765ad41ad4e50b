"""What code works out from the notes, since a small model cannot: a date, a list, a count, the first or the last."""

from collections.abc import Iterable, Sequence
from datetime import date

from assistant.answers.excerpts import Note
from assistant.base.clock import spell_day
from assistant.language.cues import ADDITION, closest, key_terms, numbers
from assistant.language.dates import mentions
from assistant.language.periods import spell_mention
from assistant.language.questions import form_of
from assistant.language.sentences import sentences
from assistant.language.terms import terms
from assistant.recall.query import Query
from assistant.recall.search import day_of

# On the finder's scale.
LEAST_ITEM, LEAST_ALONE = -2.0, 0.0
ITEM_TOPIC = 0.6
LONG_STEM = 6


def worked_out(query: Query, notes: Sequence[Note]) -> str | None:
    """`notes` have the best first."""
    form = form_of(query.text)
    plural = form in ("list", "count")
    answering = [note for note in notes if note.confidence >= LEAST_ITEM or (plural and _is_of_the_kind(note, query))]
    if query.order and answering:
        notes = answering = [(min if query.order == "first" else max)(answering, key=day_of_note)]
    if not notes or form == "yes or no":
        return None
    if form == "date":
        return _date_in(notes[0], query)
    items = _distinct((note.finding.text.rstrip(".") for note in answering if note.finding), query)
    if form == "count":
        return f"{len(items)} ({', '.join(items)})" if items[1:] and not numbers(" ".join(items)) else None
    best = notes[0]
    adds_to_another = not best.until and any(ADDITION.search(note.words) for note in answering if not note.speaker)
    if items[1:] and (plural or adds_to_another):
        return ", ".join(items)
    # The finder cannot tell that a note is of the past, so it doubts that one says what was so "before".
    if best.finding and (best.until or best.confidence >= LEAST_ALONE) and _distinct([best.finding.text], query):
        return best.finding.text
    return None


def _is_of_the_kind(note: Note, query: Query) -> bool:
    """The finder doubts that one item answers a question in the plural, though it points to the right words."""
    shares_a_word = bool(key_terms(note.words) & query.terms)
    return not note.speaker and (note.topic >= ITEM_TOPIC or note.is_related or shares_a_word)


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
    # The stems of "allergies" and "allergic" differ by their ending.
    asked = tuple(term[:LONG_STEM] for term in query.terms if len(term) >= LONG_STEM)
    for item in items:
        own = {term for term in terms(item) if not term.startswith(asked)} - query.terms
        if own and seen.isdisjoint(own):
            kept.append(item)
            seen |= own
    return kept

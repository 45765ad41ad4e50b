"""A request to forget, and the records that it means."""

from collections.abc import Callable
from datetime import date

from msgspec import Struct

from assistant.base.errors import InputError
from assistant.forgetting.aliases import alias_of
from assistant.forgetting.search import Sought
from assistant.forgetting.undo import brought_by
from assistant.memory.people import names_for
from assistant.memory.provenance import Records
from storage.records import (
    ME,
    Change,
    Checkpoint,
    Disclosure,
    Example,
    Experience,
    Fact,
    Lesson,
    Message,
    Note,
    Place,
    Record,
    Template,
    of_kind,
    place_of,
)

# Between a record's fields. No white space, or a phrase could be found that starts in one field and ends in the next.
_APART = "\0"


class ForgetRequest(Struct, frozen=True):
    """What the user wants forgotten. The records that the fields select are added together."""

    # What the following fields name is erased with all that was learnt from it.
    ids: tuple[str, ...] = ()
    conversation: str | None = None
    period: tuple[date, date] | None = None  # the first and the last day
    imported: str | None = None  # an import's batch, or its file's name
    undo: bool = False  # take `imported` back as if it had never happened, so that it can be imported again
    client: str | None = None  # all that this client stored, and the log of what it read
    # The following fields search. Facts about other things in the messages found can be kept.
    matching: str | None = None
    person: str | None = None
    found: tuple[str, ...] = ()  # the ids that a search turned up
    spare_pinned: bool = False  # offer to keep pinned and confirmed facts even of the messages named
    ban: bool = True  # keep what is erased from being imported again
    inside_words: bool = False  # whether `matching` may start in the middle of a word
    subject: str = ""  # what the search behind `found` was for, by which a note's paragraphs are chosen


def named_by(request: ForgetRequest, records: Records) -> set[str]:
    """Returns the ids of the records that the request names by id, conversation, period, import or client."""
    _refuse_unknown_names(request, records)
    first, last = request.period or (date.max, date.min)
    batch = request.imported and batch_called(request.imported, records)
    imported = brought_by(records, batch, undo=request.undo) if batch else set()

    def is_named(record: Record) -> bool:
        return (
            (isinstance(record, Message) and record.conversation == request.conversation)
            or (first <= record.at.date() <= last and _is_of_its_day(record))
            or record.id in imported
            or (bool(request.client) and record.origin.client == request.client)
        )

    return {*request.ids, *(record.id for record in records.values() if is_named(record))}


def _refuse_unknown_names(request: ForgetRequest, records: Records) -> None:
    if unknown := [id_ for id_ in request.ids if id_ not in records or isinstance(records[id_], Checkpoint | Change)]:
        raise InputError(f"No memory has the id {unknown[0]}. `dormouse memories` lists them.")
    conversations = (message.conversation for message in of_kind(records.values(), Message))
    if request.conversation is not None and request.conversation not in conversations:
        raise InputError(f"No conversation has the id {request.conversation}. `dormouse conversations` lists them.")
    if request.client is not None and request.client not in (record.origin.client for record in records.values()):
        raise InputError(f"No client called {request.client} has stored or read anything.")
    if request.imported is not None and not request.undo:
        batches = {record.origin.batch for record in records.values()}
        batches.update(note.replaced_in for note in of_kind(records.values(), Note))
        if batch_called(request.imported, records) not in batches:
            raise InputError(f"No import is called {request.imported}. `dormouse imports` lists them.")


def is_a_search(record: Record) -> bool:
    """Whether the record is a search that was kept for the ranking, because the user opened one of its results."""
    return isinstance(record, Example) and record.form == "opened"


def _is_of_its_day(record: Record) -> bool:
    return isinstance(record, Message | Disclosure) or bool(place_of(record)) or is_a_search(record)


def sought_by(request: ForgetRequest, records: Records) -> Sought:
    names = set() if request.person is None else names_for(request.person, of_kind(records.values(), Fact))
    if ME in names:
        raise InputError("That is you. To forget all that you said, name a period that covers it.")
    return Sought(request.matching, request.inside_words, names, request.subject)


def found_by(request: ForgetRequest, records: Records) -> set[str]:
    """Returns the ids of the records that the request finds by text, by person or through an earlier search."""
    sought, found = sought_by(request, records), records.keys() & request.found
    if not (request.matching or request.person):
        return found
    files = [(note.id, note.place.file) for note in of_kind(records.values(), Note) if note.place]
    called = set(filter(sought.is_in_name, {file for _, file in files}))
    return found | _holding(records, sought.is_spelt_in) | {id_ for id_, file in files if file in called}


def batch_called(name: str, records: Records) -> str:
    """Returns the batch of the import that came from the file `name`, or else `name`, taken as a batch."""
    names = (name, alias_of(name))
    named = [record for record in records.values() if record.origin.file in names]
    replacing = {note.replaced_in for note in of_kind(named, Note) if note.replaced_in}
    batches = sorted({record.origin.batch or "" for record in named} | replacing)
    if len(batches) > 1:
        raise InputError(f"Several imports came from a file called {name}. Give an id from `dormouse imports` instead.")
    return batches[0] if batches else name


def _holding(records: Records, holds: Callable[[str], object]) -> set[str]:
    found = {id_ for id_, record in records.items() if holds(wording(record))}
    # The journal keeps the wording that a merge did away with.
    merged = (change.absorbed for change in of_kind(records.values(), Change) if change.absorbed)
    return found | {id_ for fact in merged if holds(wording(fact)) for id_ in fact.sources if id_ in records}


def wording(record: Record) -> str:
    """Returns all the words in the record that someone wrote, including names, headings and tool calls.

    A note's tags and links are labels, which can go while the note stays.
    """
    match record:
        case Checkpoint() | Change():
            return ""
        case Message(speaker=str(name)) | Fact(subject=name) if name != ME:
            return f"{name}{_APART}{record.text}"
        case Note(place=Place() as place):
            return _APART.join([place.file, place.heading or "", record.text])
        case Note(list=name) | Template(environment=name) | Lesson(environment=name):
            return f"{name}{_APART}{record.text}"
        case Message(calls=calls):
            return _APART.join([record.text, *calls])
        case Example():
            return f"{record.text}{_APART}{record.answer}"
        case Experience():
            parts = (record.environment, record.text, record.attempt, record.answer, record.feedback, record.working)
            return _APART.join(filter(None, parts))
    return record.text

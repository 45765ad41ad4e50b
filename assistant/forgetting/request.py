"""A request to forget, and the records that it means."""

import unicodedata
from collections.abc import Callable, Mapping
from datetime import date

from msgspec import Struct

from assistant.errors import InputError
from assistant.language.naming import finder_of
from assistant.people import names_for
from storage.records import ME, Change, Checkpoint, Experience, Fact, Lesson, Message, Note, Record, Template, of_kind

Records = Mapping[str, Record]


class ForgetRequest(Struct, frozen=True):
    # What these name goes with all that was learnt from it.
    ids: tuple[str, ...] = ()
    conversation: str | None = None
    period: tuple[date, date] | None = None  # the first and the last day
    imported: str | None = None  # an import's batch, or its file's name
    # Of what these find, the facts about other things can be kept.
    matching: str | None = None
    person: str | None = None
    found: tuple[str, ...] = ()  # the ids that a search turned up
    spare_pinned: bool = False  # offer to keep pinned and confirmed facts even of the messages named


def named_by(request: ForgetRequest, records: Records) -> set[str]:
    if unknown := [id_ for id_ in request.ids if id_ not in records]:
        raise InputError(f"No memory has the id {unknown[0]}. `dormouse memories` lists them.")
    first, last = request.period or (date.max, date.min)
    batch = request.imported and _batch_called(request.imported, records)
    taught = {case.id for case in of_kind(records.values(), Experience) if batch and case.origin.batch == batch}
    return {*request.ids, *taught} | {
        message.id
        for message in of_kind(records.values(), Message)
        if message.conversation == request.conversation
        or first <= message.at.date() <= last
        or (batch and message.origin.batch == batch)
    }


def found_by(request: ForgetRequest, records: Records) -> set[str]:
    if any(text is not None and not text.strip() for text in (request.matching, request.person)):
        raise InputError("Say what to forget: an empty text would match everything.")
    found = records.keys() & request.found
    if request.matching:
        literal = _folded(request.matching)
        found |= _holding(records, lambda text: literal in _folded(text))
    if request.person:
        if ME in (names := names_for(request.person, of_kind(records.values(), Fact))):
            raise InputError("That is you. To forget all that you said, name a period that covers it.")
        found |= _holding(records, finder_of(names))
    return found


def _batch_called(name: str, records: Records) -> str:
    batches = sorted({record.origin.batch or "" for record in records.values() if record.origin.file == name})
    if len(batches) > 1:
        raise InputError(f"Several imports came from a file called {name}. Give an id from `dormouse imports` instead.")
    return batches[0] if batches else name


def _holding(records: Records, holds: Callable[[str], object]) -> set[str]:
    found = {id_ for id_, record in records.items() if holds(wording(record))}
    # The journal keeps the wording that a merge did away with.
    merged = (change.absorbed for change in of_kind(records.values(), Change) if change.absorbed)
    return found | {id_ for fact in merged if holds(wording(fact)) for id_ in fact.sources if id_ in records}


def wording(record: Record) -> str:
    """All the words in it that someone wrote."""
    match record:
        case Checkpoint() | Change():
            return ""
        case Message(speaker=str(name)) | Fact(subject=name) if name != ME:
            return f"{name}\n{record.text}"
        case Note(list=name) | Template(environment=name) | Lesson(environment=name):
            return f"{name}\n{record.text}"
        case Message(calls=calls):
            return "\n".join([record.text, *calls])
        case Experience():
            parts = (record.environment, record.text, record.attempt, record.answer, record.feedback)
            return "\n".join(filter(None, parts))
    return record.text


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())

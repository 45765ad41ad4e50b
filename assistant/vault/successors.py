"""Matches a copy's records with what forgetting has made of them since: a shorter note, or a record under an alias."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from assistant.forgetting.bans import banned_labels
from assistant.forgetting.labels import place_without
from assistant.forgetting.parts import rest_id
from assistant.memory.privacy import Markable
from assistant.memory.provenance import Records
from storage.records import Message, Note, Record, Summary, Title, of_kind, place_of
from storage.vault import Vault


def successors_in(witness: Vault, records: Records) -> dict[str, Record]:
    """Returns, by old id, each of `records` that `witness` holds shortened or under another id, changed likewise."""
    missing = (note for note in of_kind(records.values(), Note) if note.id not in witness.entries)
    found = {note.id: _following(note, rest) for note in missing if (rest := _rest_in(witness, note))}
    claimed = {*records, *(rest.id for rest in found.values())}
    strangers: defaultdict[Hashable, list[Record]] = defaultdict(list)
    for id_, entry in witness.entries.items():
        if id_ not in claimed:
            strangers[_spot(entry.record)].append(entry.record)
    for id_, own in records.items():
        if id_ in found:
            continue
        if known := witness.entries.get(id_):
            if isinstance(own, Note) and len(known.record.text) < len(own.text):
                found[id_] = _following(own, known.record)
        elif (candidates := strangers.get(_spot(own))) and witness.was_erased(own):
            fitting = [one for one in candidates if one.text == own.text or _is_rest_of(own, one)]
            if theirs := max(fitting, key=lambda one: len(one.text), default=None):
                candidates.remove(theirs)
                found[id_] = _following(own, theirs)
    return found


def relabelled_as(witness: Vault, records: Records) -> Iterator[Record]:
    """Yields the `records` whose conversation, import, place or ref has another name in `witness`, renamed."""
    pairs = [(own, entry.record) for id_, own in records.items() if (entry := witness.entries.get(id_))]
    imported = [(own.origin, theirs.origin) for own, theirs in pairs if own.origin.file and theirs.origin.file]
    files = {(own.batch, own.file): theirs.file for own, theirs in imported}
    messages = [(own, theirs) for own, theirs in pairs if isinstance(own, Message) and isinstance(theirs, Message)]
    names = {own.conversation: theirs.conversation for own, theirs in messages}
    refs = {own.id: theirs.ref for own, theirs in messages}
    paths = {old.path: new.path for own, theirs in pairs if (old := place_of(own)) and (new := place_of(theirs))}
    is_hidden = banned_labels(witness.is_banned)
    for old_record in records.values():
        file = files.get((old_record.origin.batch, old_record.origin.file), old_record.origin.file)
        record = replace(old_record, origin=replace(old_record.origin, file=file))
        if isinstance(record, Message | Title):
            record = replace(record, conversation=names.get(record.conversation, record.conversation))
        if isinstance(record, Message):
            record = replace(record, ref=refs.get(record.id, record.ref))
        if isinstance(record, Summary) and record.level == "conversation":
            record = replace(record, scope=names.get(record.scope, record.scope))
        if isinstance(record, Note) and record.place:
            place = replace(record.place, path=paths.get(record.place.path, record.place.path))
            record = replace(record, place=place_without(place, is_hidden))
        if record != old_record:
            yield record


def _rest_in(witness: Vault, note: Note) -> Record | None:
    """Finds what is left of `note` by its id, since a file that is moved may change its notes' places and dates."""
    id_ = note.id
    for _ in (*note.text.splitlines(), *(note.place.links if note.place else ())):  # each cut takes one of these
        if entry := witness.entries.get(id_ := rest_id(id_)):
            return entry.record
    return None


def _spot(record: Record) -> Hashable:
    place = place_of(record)
    return record.kind, record.at, record.origin.batch, place and (place.heading, place.page)


def _is_rest_of(whole: Record, rest: Record) -> bool:
    """Whether `rest` is the note `whole` with some words left out."""
    words = iter(whole.text.split())
    return isinstance(whole, Note) and all(word in words for word in rest.text.split())


def _following(own: Record, theirs: Record) -> Record:
    if isinstance(own, Note) and own.place and (place := place_of(theirs)):
        own = replace(own, place=replace(own.place, links=place.links))
    if isinstance(own, Markable) and isinstance(theirs, Markable) and theirs.private:
        own = replace(own, private=True)
    return replace(own, id=theirs.id, text=theirs.text)

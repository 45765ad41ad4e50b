"""A memory as a client sees it."""

from msgspec import Struct

from storage.records import Fact, Message, Record, Time, place_of


class Shared(Struct, frozen=True):
    id: str
    kind: str
    text: str
    at: Time
    source: str  # whose words these are

    @classmethod
    def of(cls, record: Record, text: str | None = None) -> "Shared":
        return cls(record.id, record.kind, (text or record.text).strip(), record.at, _source_of(record))


def _source_of(record: Record) -> str:
    if place := place_of(record):
        return str(place)
    match record:
        case _ if record.origin.is_hearsay:
            return f"the client {record.origin.client}"
        case Message(role="assistant"):
            return "an assistant"
        case Fact(status="past"):
            return f"{record.speaker or 'the user'}, but it no longer holds"
        case Message() | Fact():
            return record.speaker or "the user"
    return "Dormouse"

"""Pairs a memory with the messages on which it rests, for showing to the user."""

from collections.abc import Mapping

from assistant.base.text import one_line
from assistant.chat.events import Recollection
from assistant.memory.store import Memory
from storage.records import Message, Record


def recollection(
    memory: Memory,
    record: Record,
    excerpt: str | None = None,
    why: Mapping[str, float] | None = None,
    said: str | None = None,
) -> Recollection:
    sources = () if isinstance(record, Message) else record.sources
    evidence = tuple(sorted(filter(None, map(memory.get, sources)), key=lambda source: not memory.is_live(source)))
    return Recollection(record, one_line(excerpt or record.text), evidence, dict(why or {}), said)

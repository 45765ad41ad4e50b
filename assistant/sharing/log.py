"""Writes in the clients' log what a reply to a client drew on."""

from collections.abc import Generator, Iterable
from contextlib import closing

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.chat.events import Asked, ChatEvent, Recalled, Words
from assistant.chat.history import History
from assistant.memory.privacy import Audience
from assistant.memory.profile import profile
from assistant.memory.store import Memory
from storage.records import Disclosure, Message, Origin


def logged(
    events: Generator[ChatEvent, None, None], client: str, memory: Memory, history: History
) -> Generator[ChatEvent, None, None]:
    """No word is handed out before the log has an entry. That is completed at the end, even if the client has left."""
    entry = Disclosure(text="a reply", at=now(), origin=Origin("client", client=client), tool="chat")
    drawn_on: list[str] = []
    asked: Message | None = None

    def log(ids: Iterable[str]) -> None:
        drawn_on.extend(ids)
        with memory.transaction() as transaction:
            new = replace(entry, sources=tuple(filter(memory.get, dict.fromkeys(drawn_on))))
            transaction.save([new] * (new != memory.get(entry.id)))

    try:
        with closing(events):
            for event in events:
                if isinstance(event, Asked):
                    asked = event.message
                elif isinstance(event, Recalled):
                    log(
                        each.id for each in (*(one.record for one in event.memories), *profile(memory, Audience.OTHERS))
                    )
                elif isinstance(event, Words) and not memory.get(entry.id):
                    log(())
                yield event
    finally:
        for reply in history.kept(asked.conversation)[-1:] if asked and memory.get(entry.id) else ():
            log((*reply.sources, *reply.context))

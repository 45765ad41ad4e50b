"""Groups messages into conversations, and lists and renames the conversations."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.text import checked, one_line
from assistant.language.folding import folded
from assistant.memory.store import Memory
from storage.records import TYPED, Message, Time, Title, new_id

TITLE_CHARACTERS = 60


class Conversation(Struct, frozen=True):
    id: str
    title: str
    last_at: Time
    length: int
    unread: bool = False


def by_conversation(memory: Memory) -> dict[str, list[Message]]:
    grouped = defaultdict(list)
    for message in memory.live(Message):
        grouped[message.conversation].append(message)
    return dict(grouped)


def list_conversations(memory: Memory, search: str) -> list[Conversation]:
    """Lists the conversations whose title or messages hold every word of `search`, newest first."""
    titles = {title.conversation: title.text for title in memory.live(Title)}
    unread = {title.conversation for title in unread_titles(memory)}
    wanted = folded(search).split()
    found = []
    for conversation, messages in by_conversation(memory).items():
        # A default title is never stored, so it goes when its message is forgotten.
        title = titles.get(conversation) or one_line(messages[0].text, TITLE_CHARACTERS)
        everything = folded("\n".join([title, *(message.text for message in messages)])) if wanted else ""
        if all(word in everything for word in wanted):
            found.append(Conversation(conversation, title, messages[-1].at, len(messages), conversation in unread))
    return sorted(found, key=lambda conversation: conversation.last_at, reverse=True)


def unread_titles(memory: Memory) -> list[Title]:
    return [title for title in memory.all(Title) if title.unread and memory.conversation(title.conversation)]


def mark_read(memory: Memory, conversation: str) -> None:
    with memory.transaction() as transaction:
        transaction.save(
            replace(each, unread=False) for each in unread_titles(memory) if each.conversation == conversation
        )


def rename_conversation(memory: Memory, conversation: str, title: str) -> None:
    if conversation not in by_conversation(memory):
        raise InputError("That conversation has no saved messages.")
    title_id = next((old.id for old in memory.live(Title) if old.conversation == conversation), new_id())
    text = one_line(checked(title), TITLE_CHARACTERS)
    memory.save([Title(id=title_id, text=text, at=now(), origin=TYPED, conversation=conversation)])

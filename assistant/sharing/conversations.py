"""The conversations that clients have had: in the vault or, for a read-only client, in RAM."""

from collections import defaultdict

from assistant.base.clock import now
from assistant.chat.chat import Chat
from assistant.memory.store import Memory
from assistant.sharing.clients import Client
from assistant.sharing.completion import CompletionRequest
from assistant.sharing.recognising import KnownTurn, Place, place_of, turns_in
from storage.records import Message, digest, new_id

KEPT_IN_RAM, NEWEST, LONGEST_OPENING = 32, 8, 40


class ClientConversations:
    def __init__(self, memory: Memory, chat: Chat) -> None:
        self._memory = memory
        self._chat = chat
        self._in_ram: dict[str, Client] = {}  # those with a window or unstored messages, the last used last

    def latest_messages(self, client: Client) -> list[Message]:
        return [said for messages in self._of(client)[:NEWEST] for said in messages[-4:]]

    def enter(self, client: Client, request: CompletionRequest) -> Place:
        """Finds or starts the request's conversation, and puts before it what the client said elsewhere."""
        last = next((said.text for said in reversed(request.history) if said.role == "user"), None)
        known = [
            turns
            for age, messages in enumerate(self._of(client))
            if (not age or any(said.text == last for said in messages)) and (turns := self._turns(messages))
        ]
        place = place_of(request.text, request.history, known) or Place(new_id(), len(request.history))
        name = place.conversation
        opening = [
            Message(id=digest([name, str(at)]), text=said.text, at=now(), conversation=name, role=said.role)
            for at, said in list(enumerate(request.history[: place.unknown]))[-LONGEST_OPENING:]
        ]
        self._chat.history.open_with(name, opening)
        self._in_ram.pop(name, None)
        self._in_ram[name] = client
        self.release(keep=KEPT_IN_RAM)
        return place

    def release(self, keep: int = 0) -> None:
        """Drops from RAM all but the newest. Nothing is lost, since each client has its own copy."""
        for name in list(self._in_ram)[::-1][keep:]:
            self._in_ram.pop(name, None)
            self._chat.release(name)

    def _of(self, client: Client) -> list[list[Message]]:
        """Lists the messages of each of the client's conversations, the one that was used last first."""
        if client.may_write:
            return self._memory.cached(_stored).get(client.name, [])
        return [self._chat.history.kept(name) for name, own in reversed(self._in_ram.copy().items()) if own == client]

    def _turns(self, messages: list[Message]) -> list[KnownTurn]:
        return turns_in(said for said in messages if said.role == "assistant" or self._memory.is_live(said))


def _stored(memory: Memory) -> dict[str, list[list[Message]]]:
    conversations = defaultdict(list)
    for message in memory.all(Message):
        if message.origin.client and not message.origin.is_hearsay:
            conversations[message.origin.client, message.conversation].append(message)
    by_client = defaultdict(list)
    for (client, _), messages in sorted(conversations.items(), key=lambda item: item[1][-1].at, reverse=True):
        by_client[client].append(messages)
    return by_client

"""All that a client can do. Implements `AccessPart` in assistant/app/interface.py."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Literal

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.text import checked
from assistant.chat.events import Words
from assistant.inference.runtime import Runtime
from assistant.memory.curation import statement
from assistant.memory.privacy import Audience, withheld_in
from assistant.memory.profile import profile
from assistant.memory.store import Memory
from assistant.recall.search import Search
from assistant.sharing.chatting import ClientChats
from assistant.sharing.clients import Client, bearer_of
from assistant.sharing.completion import Completion, CompletionRequest
from assistant.sharing.shared import Shared
from models.errors import ModelError
from models.progress import Progress
from storage.records import Disclosure, Fact, Origin

LONGEST_TEXT, MOST_RESULTS = 2000, 50


class ClientAccess:
    def __init__(self, memory: Memory, runtime: Runtime, chats: ClientChats) -> None:
        self._chats = chats
        self._memory = memory
        self._search = Search(memory, runtime, Audience.OTHERS)

    def client(self, token: str | None) -> Client:
        return bearer_of(self._memory, token)

    def chat(
        self, token: str | None, request: CompletionRequest
    ) -> Generator[Progress | Words | Completion, None, None]:
        return self._chats.answer(token, request)

    def recall(self, token: str | None, query: str, limit: int = 10) -> list[Shared]:
        client = bearer_of(self._memory, token)
        if not 1 <= limit <= MOST_RESULTS:
            raise InputError(f"The limit must be from 1 to {MOST_RESULTS}.")
        understood = self._search.query(_short(query), now().date())
        hits = self._search.find(understood, limit)
        return self._disclose(client, "recall", query, [Shared.of(hit.record, hit.text) for hit in hits])

    def profile(self, token: str | None) -> list[Shared]:
        client = bearer_of(self._memory, token)
        facts = profile(self._memory, Audience.OTHERS)
        return self._disclose(client, "profile", "the profile", list(map(Shared.of, facts)))

    def remember(self, token: str | None, text: str) -> Shared:
        """Stores a client's fact unpinned, or returns the same fact if this client has stored it before."""
        if not (client := bearer_of(self._memory, token)).may_write:
            raise InputError("This token is read-only. The user can make one with `dormouse clients add NAME --write`.")
        message, fact = statement(_short(text), _origin(client))
        with self._memory.transaction() as transaction:
            for known in self._memory.live(Fact):
                if (known.text, known.origin) == (fact.text, fact.origin):
                    return Shared.of(known)
            transaction.save([message, fact])
        with suppress(ModelError):  # keywords find the fact until the next sleep
            self._memory.add_vectors([message, fact])
        return Shared.of(fact)

    def _disclose(
        self, client: Client, tool: Literal["recall", "profile"], query: str, shared: Sequence[Shared]
    ) -> list[Shared]:
        """Logs and returns the memories that may still be shared. Nothing is handed out unless the log is saved."""
        with self._memory.transaction() as transaction:
            private = withheld_in(self._memory)  # records may have come or been marked private during the search
            still_there = [one for one in shared if self._memory.get(one.id) and one.id not in private]
            sources = tuple(one.id for one in still_there)
            transaction.save([Disclosure(text=query, at=now(), origin=_origin(client), sources=sources, tool=tool)])
        return still_there


def _origin(client: Client) -> Origin:
    return Origin("client", client=client.name)


def _short(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The text is longer than the limit of {LONGEST_TEXT:,} characters.")
    return checked(text)

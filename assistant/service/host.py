"""Lets other processes use the vault that this process holds."""

import hmac
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial, wraps
from operator import attrgetter
from threading import Event
from typing import Any

from assistant.app.core import Core
from assistant.app.local import LocalAssistant
from assistant.base.errors import NobodyListens, ServiceError, SignedOut
from assistant.service.locking import Permit
from assistant.service.methods import JOIN, METHODS, RESUMABLE
from assistant.service.server import Presence, Resolver, Server
from assistant.service.wire import Credentials
from assistant.sharing.access import ClientAccess


class Host:
    def __init__(self, core: Core, patience: float | None, permit: Permit) -> None:
        """Starts listening. At closing, the calls in hand get `patience` seconds to finish, or none after a lock."""
        self._core = core
        self._patience = patience
        self._permit = permit
        self._access = ClientAccess(core.memory, core.runtime, core.client_chats)
        self._front_ends: dict[str, LocalAssistant] = {}
        self._closing = Event()
        self._server = Server("vault", self._admit)

    def close(self) -> None:
        self._closing.set()
        self._core.wake()
        self._server.close(0 if self._permit.is_withdrawn else self._patience)

    def _admit(self, credentials: Credentials) -> Resolver:
        if self._permit.is_withdrawn:  # the vault may take a moment to close
            raise NobodyListens
        if not credentials.proof:
            return self._for_a_client
        if not hmac.compare_digest(credentials.proof, self._core.memory.proof()):
            raise SignedOut
        return partial(self._for_the_user, credentials.front_end)

    def _for_the_user(self, front_end: str, name: str) -> Callable[..., Any]:
        def join() -> Presence:
            self._front_ends[front_end] = LocalAssistant(self._core)
            return Presence(lambda: self._front_ends.pop(front_end).leave())

        if name == JOIN and front_end not in self._front_ends:
            return join
        if not (assistant := self._front_ends.get(front_end)):
            raise NobodyListens  # the front end had joined an earlier holder
        if name not in METHODS:
            raise ServiceError(f"The Dormouse that is running has no {name[:80]}. If it is an older one, restart it.")
        method: Callable[..., Any] = attrgetter(name)(assistant)
        return self._until_closing(method) if name in RESUMABLE else method

    def _for_a_client(self, name: str) -> Callable[..., Any]:
        """Resolves a call from a process that cannot open the vault, which needs a token and gets only `access`."""
        if name not in METHODS or not name.startswith("access."):
            raise ServiceError("That needs the vault's passphrase.")
        method = getattr(self._access, name.removeprefix("access."))

        @wraps(method)
        def with_a_token(token: str | None, **arguments: Any) -> Any:
            return method(token or "", **arguments)

        return with_a_token

    def _until_closing(self, method: Callable[..., Generator[Any, None, None]]) -> Callable[..., Any]:
        @wraps(method)
        def events(**arguments: Any) -> Generator[Any, None, None]:
            with closing(method(**arguments)) as produced:
                for event in produced:
                    if self._closing.is_set():
                        raise NobodyListens
                    yield event

        return events

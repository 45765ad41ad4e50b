"""Lets other processes use the vault that this one holds."""

import hmac
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial, wraps
from inspect import isroutine
from threading import Event
from typing import TYPE_CHECKING, Any

from assistant.base.errors import NobodyListens, ServiceError, SignedOut
from assistant.service.methods import HOLDERS_ONLY, JOIN, PARTS, RESUMABLE
from assistant.service.server import Presence, Resolver, Server
from assistant.service.wire import Credentials
from assistant.sharing.access import ClientAccess

if TYPE_CHECKING:
    from assistant.app.local import Assistant


class Host:
    def __init__(self, assistant: "Assistant", proof: Callable[[], bytes], patience: float | None) -> None:
        self._assistant = assistant
        self._proof = proof
        self._patience = patience
        self._seats: dict[str, Assistant] = {}
        self._closing = Event()
        self._server = Server("vault", self._admit)

    def close(self) -> None:
        self._closing.set()
        self._assistant.wake(everyone=True)
        self._server.close(self._patience)

    def _admit(self, credentials: Credentials) -> Resolver:
        if not credentials.proof:
            return partial(_for_a_client, self._assistant.gate)
        if not hmac.compare_digest(credentials.proof, self._proof()):
            raise SignedOut
        return partial(self._for_the_user, credentials.seat)

    def _for_the_user(self, seat: str, name: str) -> Callable[..., Any]:
        def join() -> Presence:
            self._seats[seat] = self._assistant.another_seat()
            return Presence(lambda: self._seats.pop(seat).leave())

        if name == JOIN and seat not in self._seats:
            return join
        if not (seated := self._seats.get(seat)):
            raise NobodyListens  # it had joined the holder before this one
        part, _, own = name.rpartition(".")
        owner = getattr(seated, part) if part in PARTS else None if part else seated
        method = None if own.startswith("_") or name in HOLDERS_ONLY else getattr(owner, own, None)
        if not isroutine(method):
            raise ServiceError(f"The Dormouse that is running has no {name[:80]}. If it is an older one, restart it.")
        return self._until_closing(method) if name in RESUMABLE else method

    def _until_closing(self, method: Callable[..., Generator[Any, None, None]]) -> Callable[..., Any]:
        @wraps(method)
        def events(**arguments: Any) -> Generator[Any, None, None]:
            with closing(method(**arguments)) as produced:
                for event in produced:
                    if self._closing.is_set():
                        raise NobodyListens
                    yield event

        return events


def _for_a_client(gate: ClientAccess, name: str) -> Callable[..., Any]:
    """One that cannot open the vault gets the gate alone, and only with a token."""
    methods: dict[str, Callable[..., Any]] = {
        "gate.recall": gate.recall,
        "gate.remember": gate.remember,
        "gate.profile": gate.profile,
    }
    if not (method := methods.get(name)):
        raise ServiceError("That needs the vault's passphrase.")

    @wraps(method)
    def with_a_token(token: str | None, **arguments: Any) -> Any:
        return method(token or "", **arguments)

    return with_a_token

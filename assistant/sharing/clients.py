"""The programs that were given a token. Implements `ClientsPart` in assistant/app/interface.py."""

import hashlib
import hmac
import re
import secrets

from msgspec import Struct

from assistant.base.clock import now
from assistant.base.errors import InputError, UnknownToken
from assistant.memory.store import Memory
from assistant.vault.grants import IN_FORCE, SET_ASIDE, Client, Grant, grants_in, names_of, store_grants
from storage.records import Disclosure, Record

__all__ = ["SCRIPT", "Client", "Clients", "LogEntry", "bearer_of"]

# The client that comes with the passphrase, and so needs no token.
SCRIPT = "mcp"
_NAME = re.compile(r"\w[\w.-]{0,39}")


class LogEntry(Struct, frozen=True):
    """One request by a client, and the records that the client was handed."""

    client: str
    disclosure: Disclosure
    records: tuple[Record, ...]  # without any that have been forgotten since


class Clients:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def listed(self) -> list[Client]:
        return [grant.client for grant in _grants(self._memory)]

    def add(self, name: str, may_write: bool = False) -> str:
        if not _NAME.fullmatch(name) or name == SCRIPT:
            raise InputError(f"A client's name has up to 40 letters, digits, dots and hyphens, and is not {SCRIPT}.")
        token = f"dormouse-{secrets.token_urlsafe(32)}"
        with self._memory.vault() as vault:
            if any(client.name == name for client in self.listed()):
                raise InputError(f"There is a client called {name} already. To replace its token, revoke it first.")
            store_grants(vault, [*grants_in(vault), Grant(Client(name, may_write, now()), _hash_of(token))])
        return token

    def revoke(self, name: str) -> None:
        with self._memory.vault() as vault:
            if name not in names_of([*grants_in(vault), *grants_in(vault, SET_ASIDE)]):
                raise InputError(f"There is no client called {name}. `dormouse clients list` shows them.")
            for blob in (SET_ASIDE, IN_FORCE):
                store_grants(vault, [grant for grant in grants_in(vault, blob) if grant.client.name != name], blob)

    def log(self, name: str | None = None, most: int = 20) -> list[LogEntry]:
        found = (one for one in reversed(self._memory.all(Disclosure)) if name in (None, one.origin.client))
        return [
            LogEntry(one.origin.client or "", one, tuple(filter(None, map(self._memory.get, one.sources))))
            for one, _ in zip(found, range(most), strict=False)
        ]


def bearer_of(memory: Memory, token: str | None) -> Client:
    """Returns the client that holds `token`, or raises UnknownToken. None stands for the client with the passphrase."""
    if token is None:
        return Client(SCRIPT, may_write=True, at=now())
    for grant in _grants(memory):
        if hmac.compare_digest(grant.token_hash, _hash_of(token)):
            return grant.client
    raise UnknownToken


def _grants(memory: Memory) -> list[Grant]:
    with memory.vault() as vault:
        return grants_in(vault)


def _hash_of(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()

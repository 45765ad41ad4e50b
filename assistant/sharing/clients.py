"""The programs that were given a token. Implements `ClientsPart` in assistant/app/interface.py."""

import hashlib
import hmac
import re
import secrets

import msgspec
from msgspec import Struct

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.memory.store import Memory
from storage.records import Disclosure, Record, Time
from storage.vault import Vault

# Grants are kept in a blob rather than in records, so that no export carries a grant and no import can make one.
BLOB = "clients"
# The client that comes with the passphrase, and so needs no token.
SCRIPT = "mcp"
_NAME = re.compile(r"\w[\w.-]{0,39}")


class Client(Struct, frozen=True):
    name: str
    may_write: bool
    at: Time


class LogEntry(Struct, frozen=True):
    """One request by a client, and the records that the client was handed."""

    client: str
    disclosure: Disclosure
    records: tuple[Record, ...]  # without any that have been forgotten since


class _Grant(Struct, frozen=True):
    client: Client
    token_hash: bytes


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
            _store(vault, [*_grants(self._memory), _Grant(Client(name, may_write, now()), _hash_of(token))])
        return token

    def revoke(self, name: str) -> None:
        with self._memory.vault() as vault:
            grants = _grants(self._memory)
            if len(others := [grant for grant in grants if grant.client.name != name]) == len(grants):
                raise InputError(f"There is no client called {name}. `dormouse clients list` shows them.")
            _store(vault, others)

    def log(self, name: str | None = None, most: int = 20) -> list[LogEntry]:
        found = (one for one in reversed(self._memory.all(Disclosure)) if name in (None, one.origin.client))
        return [
            LogEntry(one.origin.client or "", one, tuple(filter(None, map(self._memory.get, one.sources))))
            for one, _ in zip(found, range(most), strict=False)
        ]


def bearer_of(memory: Memory, token: str | None) -> Client:
    """Returns the client that holds `token`, or raises InputError. None stands for the client with the passphrase."""
    if token is None:
        return Client(SCRIPT, may_write=True, at=now())
    for grant in _grants(memory):
        if hmac.compare_digest(grant.token_hash, _hash_of(token)):
            return grant.client
    raise InputError("This token is unknown, or was revoked. The user can make one with `dormouse clients add NAME`.")


def _grants(memory: Memory) -> list[_Grant]:
    with memory.vault() as vault:
        return msgspec.json.decode(vault.get_blob(BLOB) or b"[]", type=list[_Grant])


def _hash_of(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _store(vault: Vault, grants: list[_Grant]) -> None:
    vault.put_blob(BLOB, msgspec.json.encode(grants))

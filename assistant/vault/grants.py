"""The hashes of the tokens that clients were given, as the vault keeps them."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from storage.records import Time
from storage.vault import Vault

# Grants are kept in a blob rather than in records, so that no export carries a grant and no import can make one.
IN_FORCE = "clients"
# Those of a replaced vault that the restored one lacks. They open nothing, but the way back finds them unrevoked.
SET_ASIDE = "clients set aside"


class Client(Struct, frozen=True):
    name: str
    may_write: bool
    at: Time


class Grant(Struct, frozen=True):
    client: Client
    token_hash: bytes


def grants_in(vault: Vault, blob: str = IN_FORCE) -> list[Grant]:
    return msgspec.json.decode(vault.get_blob(blob) or b"[]", type=list[Grant])


def store_grants(vault: Vault, grants: Sequence[Grant], blob: str = IN_FORCE) -> None:
    if list(grants) != grants_in(vault, blob):
        vault.put_blob(blob, msgspec.json.encode(grants))


def names_of(grants: Sequence[Grant]) -> tuple[str, ...]:
    return tuple(grant.client.name for grant in grants)

"""What the user was typing when the vault locked, kept sealed until the next unlock."""

import msgspec
from msgspec import Struct

from storage.keys import Keys


class Draft(Struct, frozen=True):
    """Where the user was when the vault locked."""

    conversation: str
    private: bool = False
    text: str = ""
    pastes: tuple[str, ...] = ()


def seal(draft: Draft, keys: Keys) -> bytes:
    return keys.seal_draft(msgspec.json.encode(draft))


def unseal(box: bytes, keys: Keys) -> Draft | None:
    data = keys.unseal_draft(box)
    return msgspec.json.decode(data, type=Draft) if data else None

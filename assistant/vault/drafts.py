"""What the user was typing when the vault locked, kept sealed until the next unlock."""

import msgspec
from msgspec import Struct

from storage.keys import Keys


class Draft(Struct, frozen=True):
    """The conversation that the user was in when the vault locked, and their unsent text.

    `private` says that it was a private conversation, of which nothing is stored.
    """

    conversation: str
    private: bool = False
    text: str = ""
    pastes: tuple[str, ...] = ()


def seal(draft: Draft, keys: Keys) -> bytes:
    return keys.seal_draft(msgspec.json.encode(draft))


def unseal(box: bytes, keys: Keys) -> Draft | None:
    data = keys.unseal_draft(box)
    return msgspec.json.decode(data, type=Draft) if data else None

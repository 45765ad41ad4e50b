"""What the user was typing when the vault locked, kept sealed until the next unlock."""

from msgspec import Struct


class Draft(Struct, frozen=True):
    """Where the user was when the vault locked."""

    conversation: str
    private: bool = False
    text: str = ""
    pastes: tuple[str, ...] = ()

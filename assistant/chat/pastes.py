"""Decides whether text pasted into a message is material, or a part of what the user says."""

from assistant.tools.request import asks_for_a_change

# A shorter paste is likely to be a name or an address.
MATERIAL_CHARACTERS = 200


def is_material(paste: str) -> bool:
    """Whether a paste counts as material. Even a short paste does, if it could otherwise set off a tool."""
    return len(paste) >= MATERIAL_CHARACTERS or "\n" in paste.strip() or asks_for_a_change(paste)

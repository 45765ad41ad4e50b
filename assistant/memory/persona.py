"""The user's standing instructions to the model. They are a record, so that exports and forgetting reach them."""

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.text import checked
from assistant.memory.store import Memory
from storage.records import TYPED, Persona

# They are read with every prompt. Bytes, since other scripts take more tokens for each character.
LONGEST_PERSONA = 1000


def persona_in(memory: Memory) -> Persona | None:
    """Returns the newest persona. An export that was read back may have brought another."""
    return next(reversed(memory.all(Persona)), None)


def set_persona(memory: Memory, text: str) -> None:
    if (text := text.strip()) and len(checked(text).encode()) > LONGEST_PERSONA:
        raise InputError(f"Standing instructions can have at most {LONGEST_PERSONA:,} bytes. Nothing was changed.")
    with memory.transaction() as transaction:
        new = [Persona(text=text, at=now(), origin=TYPED)] if text else []
        transaction.save(new, dict.fromkeys(old.id for old in memory.all(Persona)))

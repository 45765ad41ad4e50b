"""The system's own store of passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from assistant.base.errors import InputError

SERVICE = "dormouse"


@contextmanager
def system_keyring() -> Iterator[Any]:
    import keyring

    try:
        chosen = keyring.get_keyring()
        # A chained backend falls back on whatever is installed, and some backends keep passwords in a plain file.
        backend = next(iter(getattr(chosen, "backends", ())), chosen)
        if not keyring.core.recommended(backend):
            raise LookupError("this machine has none that encrypts")
        yield backend
    except Exception as error:  # each platform's keyring has its own kinds of error
        raise InputError(f"The system keyring cannot be used: {error}.") from error

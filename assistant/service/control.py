"""The requests that other processes can make of the background service, and locking the vault."""

import time
from contextlib import suppress

from msgspec import Struct

from assistant.base import paths
from assistant.base.errors import InputError, NobodyListens, ServiceError
from assistant.service.client import Caller
from assistant.service.locking import was_left_locked, withdraw_permits
from storage import keyfiles
from storage.errors import VaultInUse
from storage.keys import unwrap
from storage.lock import VaultLock

LOCKING_SECONDS, POLL_SECONDS = 30.0, 0.05
STILL_HELD = (
    "A Dormouse still has the vault open. It may be suspended, or busy with a restore or a repair. "
    "It serves no other program meanwhile. Resume it or end it."
)
_SERVICE = Caller("service")


class ServiceState(Struct, frozen=True):
    pid: int
    locked: bool
    failure: str | None  # of sleep, a backup or a notification


def service_state() -> ServiceState | None:
    """Returns the service's state, or None if the service is not running."""
    try:
        state: ServiceState = _SERVICE.call("state")
    except NobodyListens:
        return None
    return state


def require_service() -> ServiceState:
    if not (state := service_state()):
        raise InputError("The service is not running. Start it with `dormouse serve` or `dormouse service install`.")
    return state


def unlock_service(secret: str) -> None:
    """Unlocks the service by sending it the master key. The passphrase itself stays in this process."""
    _SERVICE.call("unlock", unwrap(keyfiles.read(paths.vault_folder()), secret).master)


def lock_vault() -> None:
    """Has every process drop the vault's keys, and waits until the holder has closed the vault."""
    withdraw_permits()
    with suppress(NobodyListens):
        _SERVICE.call("lock")
    deadline = time.monotonic() + LOCKING_SECONDS
    while was_left_locked() and _is_open():
        if time.monotonic() > deadline:
            raise ServiceError(STILL_HELD)
        time.sleep(POLL_SECONDS)


def _is_open() -> bool:
    try:
        with VaultLock(paths.vault_folder()):
            return False
    except VaultInUse:
        return True


def stop_service() -> None:
    _SERVICE.call("stop")

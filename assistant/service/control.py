"""The requests that other processes can make of the background service."""

from msgspec import Struct

from assistant.base import paths
from assistant.base.errors import InputError, NobodyListens
from assistant.service.client import Caller
from storage import keyfiles
from storage.keys import unwrap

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


def lock_service() -> None:
    _SERVICE.call("lock")


def stop_service() -> None:
    _SERVICE.call("stop")

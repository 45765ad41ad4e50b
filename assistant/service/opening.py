"""Opens the vault, or attaches to its holder. This module is quick to import, so that a front end can draw first."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import RLock, Thread
from typing import TYPE_CHECKING

from assistant.app.interface import Assistant
from assistant.base import paths
from assistant.base.errors import EXPECTED_ERRORS, Locked
from assistant.base.settings import Settings
from assistant.service.attached import AttachedAssistant
from assistant.service.client import Caller
from assistant.service.locking import Permit, note_unlocking
from storage import founding
from storage.errors import VaultInUse
from storage.keys import Secret

if TYPE_CHECKING:
    from assistant.inference.runtime import Runtime

# A holder does not listen while it reads the vault, or while it finishes its last calls.
WAIT_SECONDS, POLL_SECONDS, QUIET_SECONDS = 120.0, 0.1, 5.0
LAST_CALLS_SECONDS = 3.0


def has_vault() -> bool:
    return founding.is_vault(paths.vault_folder())


def require_vault() -> None:
    founding.require_vault(paths.vault_folder())


def is_held() -> bool:
    """Whether another process has the vault open, and can be attached to."""
    return Caller("vault").is_answered()


class Opening:
    """Loads the models while the passphrase is typed and checked. Close it after use."""

    def __init__(
        self, settings: Settings, tell: Callable[[str], None] = lambda text: None, *, patient: bool = False
    ) -> None:
        """Prepares to open the vault. If `patient`, closing the vault waits for other processes' calls in hand."""
        self._settings = settings
        self._tell = tell
        self._patience = None if patient else LAST_CALLS_SECONDS
        self._runtime: Runtime | None = None
        self._importing = RLock()
        self._closed = False
        self._loader = Thread(target=self._load, daemon=True)

    def begin_loading(self) -> None:
        self._loader.start()

    def unlock(self, secret: Secret, permit: Permit | None = None) -> Assistant:
        """Opens the vault for this process and others, or attaches to the process that already holds it.

        `dormouse lock` closes the assistant. A front end with something to do first passes a `permit`, and must close
        the assistant itself once the permit is withdrawn.
        """
        require_vault()
        watched, permit = permit is None, permit or Permit()
        assistant: Assistant | None = None if is_held() else self._open_unless_held(permit, watched, secret)
        if not assistant:
            take_over = partial(self._open_unless_held, permit, False)
            assistant = AttachedAssistant(secret, take_over, self._tell, permit, watched)
            self.close()
        if permit.is_withdrawn:
            assistant.close()
            raise Locked
        note_unlocking()
        return assistant

    def close(self) -> None:
        """Unloads the models, unless an assistant has taken them over."""
        if self._loader.ident:
            with self._importing:
                runtime, self._runtime, self._closed = self._runtime, None, True
            if runtime:
                runtime.close()
                self._loader.join()

    def _open_unless_held(self, permit: Permit, watched: bool, secret: Secret) -> Assistant | None:
        runtime = self._shared_runtime()
        from assistant.app.core import Core
        from assistant.app.local import LocalAssistant
        from assistant.service.holding import HoldingAssistant
        from assistant.service.host import Host

        started, told = time.monotonic(), ""
        while not is_held():
            permit.require()
            try:
                core = Core(self._settings, secret, runtime)
            except VaultInUse:
                if (waited := time.monotonic() - started) > WAIT_SECONDS:
                    raise
                if waited > QUIET_SECONDS and not told:
                    self._tell(told := "Waiting for another Dormouse, which is busy with the vault.")
                time.sleep(POLL_SECONDS)
            else:
                with self._importing:
                    self._runtime, self._closed = None, True
                with suppress(OSError):  # a full disk must not shut the user out
                    core.before_closing(Host(core, self._patience, permit).close)
                return HoldingAssistant(core, permit) if watched else LocalAssistant(core)
        return None

    def _load(self) -> None:
        with suppress(*EXPECTED_ERRORS):  # the error is met again, and reported, where the model is needed
            with self._importing:
                runtime = None if self._closed or is_held() else self._shared_runtime()
            if runtime:
                runtime.warm_up()

    def _shared_runtime(self) -> "Runtime":
        with self._importing:
            import assistant.service.holding
            import assistant.service.host  # noqa: F401 (or two threads would import the same modules at once)
            from assistant.inference.runtime import Runtime

            self._runtime = self._runtime or Runtime(self._settings)
            return self._runtime

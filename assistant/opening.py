"""The time before the vault is open. Importing this is quick, so a front end can draw first."""

from contextlib import suppress
from threading import Lock, Thread
from typing import TYPE_CHECKING

from assistant import paths
from assistant.errors import EXPECTED_ERRORS
from assistant.settings import Settings
from storage.founding import is_vault

if TYPE_CHECKING:
    from assistant.facade import Assistant
    from assistant.runtime import Runtime


def has_vault() -> bool:
    return is_vault(paths.vault_folder())


class Opening:
    """Loads the models while the passphrase is typed and checked. Close it, unless `unlock` has succeeded."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._runtime: Runtime | None = None
        self._importing = Lock()
        self._loader = Thread(target=self._load, daemon=True)

    def begin_loading(self) -> None:
        self._loader.start()

    def unlock(self, secret: str) -> "Assistant":
        runtime = self._shared_runtime()
        from assistant.facade import Assistant

        return Assistant(self._settings, secret, runtime)

    def close(self) -> None:
        if self._loader.ident:
            self._shared_runtime().close()
            self._loader.join()

    def _load(self) -> None:
        with suppress(*EXPECTED_ERRORS):  # it is met again, and reported, where the model is needed
            self._shared_runtime().warm_up()

    def _shared_runtime(self) -> "Runtime":
        with self._importing:
            import assistant.facade  # noqa: F401 (or two threads would import the same modules at once)
            from assistant.runtime import Runtime

            self._runtime = self._runtime or Runtime(self._settings)
            return self._runtime

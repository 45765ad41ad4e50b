"""The background service. It keeps the vault open like any other front end, and can wait locked."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from threading import Event, RLock, Thread
from typing import Any

from filelock import FileLock, Timeout

from assistant.app.interface import Assistant
from assistant.base import paths
from assistant.base.errors import EXPECTED_ERRORS, InputError, Locked, ServiceError, SignedOut
from assistant.base.settings import load_settings
from assistant.service.control import ServiceState
from assistant.service.notifier import Notifier
from assistant.service.opening import Opening
from assistant.service.server import Server
from storage import files
from storage.keys import Secret

TICK_SECONDS = 1
LAST_CALLS_SECONDS = 2


class Service:
    def __init__(self, log: Callable[[str], None], http_port: int | None = None) -> None:
        self._log = log
        self._settings = load_settings()
        self._notifier = Notifier(log)
        self._assistant: Assistant | None = None
        self._changing = RLock()
        self._stopping = Event()
        self._resources = ExitStack()
        files.make_folder(paths.run_folder())
        try:
            self._resources.enter_context(FileLock(paths.service_lock(), mode=0o600, blocking=False))
        except Timeout as error:
            raise InputError("The service is running already. `dormouse service status` shows it.") from error
        if port := http_port or self._settings.service.http_port:
            self._offer_http(port)
        self._resources.callback(self.lock)
        self._resources.callback(Server("service", lambda credentials: self._method).close, LAST_CALLS_SECONDS)

    def run(self) -> None:
        """Announces reminders and unloads an idle model until `stop` is called, which a signal handler may do."""
        while not self._stopping.wait(TICK_SECONDS):
            with self._changing:
                self._tick()

    def close(self) -> None:
        self._resources.close()

    def stop(self) -> None:
        self._stopping.set()

    def state(self) -> ServiceState:
        assistant = self._assistant
        try:
            failure = assistant and ((status := assistant.status()).sleep_failure or status.backup_failure)
        except Locked:  # the request to lock is on its way
            assistant = failure = None
        return ServiceState(os.getpid(), assistant is None, failure or self._notifier.failure)

    def unlock(self, master_key: bytes) -> None:
        self.open(master_key)

    def open(self, secret: Secret) -> None:
        with self._changing:
            if not self._assistant:
                self._settings = load_settings()
                with closing(Opening(self._settings, self._log)) as opening:
                    self._assistant = assistant = opening.unlock(secret)
                assistant.sleep.schedule()
                Thread(target=self._get_ready, args=[assistant], daemon=True).start()
                self._log("The vault is unlocked.")

    def lock(self) -> None:
        with self._changing:
            assistant, self._assistant = self._assistant, None
            if assistant:
                assistant.close()
                self._log("The vault is locked.")

    def _offer_http(self, port: int) -> None:
        from assistant.service.http_server import HttpServer  # slow to import, and off by default

        try:
            server = self._resources.enter_context(closing(HttpServer(port)))
        except InputError:
            self.close()
            raise
        self._log(f"Clients can chat at {server.url}.")

    def _method(self, name: str) -> Callable[..., Any]:
        if name not in ("state", "unlock", "lock", "stop"):
            raise ServiceError("The service is of another version. Restart it.")
        method: Callable[..., Any] = getattr(self, name)
        return method

    def _get_ready(self, assistant: Assistant) -> None:
        with suppress(*EXPECTED_ERRORS):  # the error is met again, and reported, where a model is needed
            assistant.chat.warm_up()
            list(assistant.imports.index())

    def _tick(self) -> None:
        if not self._assistant:
            return
        try:
            self._notifier.announce(self._assistant.reminders.ringing(), self._settings.service.reminder_text)
            self._assistant.chat.unload_if_idle(self._settings.service.unload_minutes)
        except EXPECTED_ERRORS as error:
            self._log(str(error))
            if isinstance(error, SignedOut) or not isinstance(error, ServiceError):
                self.lock()
